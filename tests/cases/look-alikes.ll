; What only looks like a reduction, or like a private array.

; The cell is an operand twice.
; for (int i = 0; i < n; i++) *s = *s + *s;
define void @doubles(i32 %n, ptr %s) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %0 = load i32, ptr %s
  %1 = load i32, ptr %s
  %add = add nsw i32 %0, %1
  store i32 %add, ptr %s
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) *s = *s * a[i] * *s;
define void @squares(i32 %n, ptr noalias %s, ptr %a) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %0 = load float, ptr %s
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %1 = load float, ptr %arrayidx
  %mul = fmul float %0, %1
  %2 = load float, ptr %s
  %mul1 = fmul float %mul, %2
  store float %mul1, ptr %s
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The cell moves through a quotient, so this is a reduction into the array, and not into one cell.
; for (int i = 0; i < n; i++) a[i / 2] += 3;
define void @halved(i32 %n, ptr %a) {
  ;; verdict %for.cond = reduction add
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %div = sdiv i32 %i.0, 2
  %idxprom = sext i32 %div to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %0, 3
  store i32 %add, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The one iteration that adds also reads the sum.
; for (int i = 0; i < n; i++) if (i == 3) a[3] += 5, b[i] = a[i];
define void @seen_once(i32 %n, ptr noalias %a, ptr noalias %b) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %cmp1 = icmp eq i32 %i.0, 3
  br i1 %cmp1, label %if.then, label %for.inc
if.then:
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 3
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %0, 5
  store i32 %add, ptr %arrayidx
  %idxprom = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %1 = load i32, ptr %arrayidx2
  %idxprom3 = sext i32 %i.0 to i64
  %arrayidx4 = getelementptr inbounds i32, ptr %b, i64 %idxprom3
  store i32 %1, ptr %arrayidx4
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The sum before the last term is read after the loop.
; int i = 0, s = 0, old; do old = s, s += a[i]; while (++i < n); return old;
define i32 @earlier_sum(i32 %n, ptr %a) {
  ;; verdict %do.body = blocked carried_scalar (independent)
entry:
  br label %do.body
do.body:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %do.body ]
  %s.0 = phi i32 [ 0, %entry ], [ %add, %do.body ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.0, %0
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %do.body, label %do.end
do.end:
  ret i32 %s.0
}

; int i = 0, s = 0; do s += a[i]; while (++i < n); return s;
define i32 @whole_sum(i32 %n, ptr %a) {
  ;; verdict %do.body = reduction add (independent)
entry:
  br label %do.body
do.body:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %do.body ]
  %s.0 = phi i32 [ 0, %entry ], [ %add, %do.body ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.0, %0
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %do.body, label %do.end
do.end:
  ret i32 %add
}

; int i = 0, s = 0, t; do t = s + 5, s += a[i]; while (++i < n); return t;
define i32 @side_sum(i32 %n, ptr %a) {
  ;; verdict %do.body = blocked carried_scalar (independent)
entry:
  br label %do.body
do.body:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %do.body ]
  %s.0 = phi i32 [ 0, %entry ], [ %add1, %do.body ]
  %add = add nsw i32 %s.0, 5
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add1 = add nsw i32 %s.0, %0
  %inc = add nsw i32 %i.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %do.body, label %do.end
do.end:
  ret i32 %add
}

; int i = 0, s = 0, t; do { int j = 0; t = s; do s += a[j], t += 2 * a[j]; while (++j < n); } while (++i < n); return t;
define i32 @inner_side_sum(i32 %n, ptr %a) {
  ;; verdict %do.body = blocked carried_scalar (independent)
entry:
  br label %do.body
do.body:
  %s.0 = phi i32 [ 0, %entry ], [ %add, %do.cond5 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc6, %do.cond5 ]
  br label %do.body1
do.body1:
  %s.1 = phi i32 [ %s.0, %do.body ], [ %add, %do.body1 ]
  %t.0 = phi i32 [ %s.0, %do.body ], [ %add4, %do.body1 ]
  %j.0 = phi i32 [ 0, %do.body ], [ %inc, %do.body1 ]
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.1, %0
  %idxprom2 = sext i32 %j.0 to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  %1 = load i32, ptr %arrayidx3
  %mul = mul nsw i32 2, %1
  %add4 = add nsw i32 %t.0, %mul
  %inc = add nsw i32 %j.0, 1
  %cmp = icmp slt i32 %inc, %n
  br i1 %cmp, label %do.body1, label %do.cond5
do.cond5:
  %inc6 = add nsw i32 %i.0, 1
  %cmp7 = icmp slt i32 %inc6, %n
  br i1 %cmp7, label %do.body, label %do.end8
do.end8:
  ret i32 %add4
}

; The copy in memory lacks the last term.
; for (int i = 0, s = 0;; i++) { s += a[i]; if (i >= n) break; *out = s; }
define void @late_copy(i32 %n, ptr noalias %out, ptr %a) {
  ;; verdict %for.cond = blocked carried_scalar dependence
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %if.end ]
  %s.0 = phi i32 [ 0, %entry ], [ %add, %if.end ]
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.0, %0
  %cmp = icmp sge i32 %i.0, %n
  br i1 %cmp, label %for.end, label %if.end
if.end:
  store i32 %add, ptr %out
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The cell starts anew.
; int t[1]; for (int i = 0; i < n; i++) t[0] = 3, t[0] += a[i]; return t[0];
define i32 @restarts(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel if each iteration has its own %t
entry:
  %t = alloca [1 x i32]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  store i32 3, ptr %arrayidx
  %idxprom = sext i32 %i.0 to i64
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx1
  %arrayidx2 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  %1 = load i32, ptr %arrayidx2
  %add = add nsw i32 %1, %0
  store i32 %add, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  %arrayidx3 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  %2 = load i32, ptr %arrayidx3
  ret i32 %2
}

; A NaN takes the place of the greatest so far.
; float top = 0; for (int i = 0; i < n; i++) { float x = a[i]; top = top > x ? top : x; } return top;
define float @nan_replaces(i32 %n, ptr %a) {
  ;; verdict %for.cond = reduction fmax (independent) if no value that is compared in %for.body is a NaN
entry:
  br label %for.cond
for.cond:
  %top.0 = phi float [ 0.000000e+00, %entry ], [ %top.0., %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %0 = load float, ptr %arrayidx
  %cmp1 = fcmp ogt float %top.0, %0
  %top.0. = select i1 %cmp1, float %top.0, float %0
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret float %top.0
}

; float top = 0; for (int i = 0; i < n; i++) { float x = a[i]; top = x > top ? x : top; } return top;
define float @nan_skipped(i32 %n, ptr %a) {
  ;; verdict %for.cond = reduction fmax (independent)
entry:
  br label %for.cond
for.cond:
  %top.0 = phi float [ 0.000000e+00, %entry ], [ %.top.0, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %0 = load float, ptr %arrayidx
  %cmp1 = fcmp ogt float %0, %top.0
  %.top.0 = select i1 %cmp1, float %0, float %top.0
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret float %top.0
}

; Only an inner loop writes the local, and the last iteration writes another cell or none.
; int t[9]; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) t[i % 9] = j; return t[0];
define i32 @moves(i32 %n, i32 %m) {
  ;; verdict %for.cond = blocked dependence
entry:
  %t = alloca [9 x i32]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %rem = srem i32 %i.0, 9
  %idxprom = sext i32 %rem to i64
  %arrayidx = getelementptr inbounds [9 x i32], ptr %t, i64 0, i64 %idxprom
  store i32 %j.0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  %arrayidx7 = getelementptr inbounds [9 x i32], ptr %t, i64 0, i64 0
  %0 = load i32, ptr %arrayidx7
  ret i32 %0
}

; int t[1]; for (int i = 0; i < n; i++) for (int j = i; j < 4; j++) t[0] = j; return t[0];
define i32 @shrinking(i32 %n) {
  ;; verdict %for.cond = blocked dependence
entry:
  %t = alloca [1 x i32]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ %i.0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, 4
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %arrayidx = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  store i32 %j.0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  %arrayidx7 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  %0 = load i32, ptr %arrayidx7
  ret i32 %0
}

; Nothing reads it afterwards.
; int t[1]; for (int i = 0; i < n; i++) for (int j = i; j < 4; j++) t[0] = j, a[i] += t[0];
define void @dead(i32 %n, ptr %a) {
  ;; verdict %for.cond = parallel if each iteration has its own %t
entry:
  %t = alloca [1 x i32]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ %i.0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, 4
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %arrayidx = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  store i32 %j.0, ptr %arrayidx
  %arrayidx4 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  %0 = load i32, ptr %arrayidx4
  %idxprom = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %1 = load i32, ptr %arrayidx5
  %add = add nsw i32 %1, %0
  store i32 %add, ptr %arrayidx5
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret void
}

; Every iteration writes the same.
; int t[1]; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) t[0] = j; return t[0];
define i32 @rewritten(i32 %n, i32 %m) {
  ;; verdict %for.cond = parallel if each iteration has its own %t
entry:
  %t = alloca [1 x i32]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %arrayidx = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  store i32 %j.0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  %arrayidx7 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  %0 = load i32, ptr %arrayidx7
  ret i32 %0
}

