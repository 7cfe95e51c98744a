; What an interchange changes or needs.

; for (int i = 0; i < 32; i++) for (int j = 0; j < m; j++) a[j][i] = 0;
define void @plain(i32 %n, i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, 32
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  store i32 0, ptr %arrayidx5
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret void
}

; float s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) s += a[j][i]; return s;
define float @rounds(i32 %n, i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal rounding
entry:
  br label %for.cond
for.cond:
  %s.0 = phi float [ 0.000000e+00, %entry ], [ %s.1, %for.inc6 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %s.1 = phi float [ %add, %for.body3 ], [ %s.0, %for.cond ]
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x float], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x float], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load float, ptr %arrayidx5
  %add = fadd float %s.1, %0
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret float %s.0
}

; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) *s += a[j][i];
define void @rounds_in_memory(i32 %n, i32 %m, ptr %a, ptr noalias %s) {
  ;; interchange %for.cond1 = legal rounding
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x float], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x float], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load float, ptr %arrayidx5
  %1 = load float, ptr %s
  %add = fadd float %1, %0
  store float %add, ptr %s
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret void
}

; int s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) s += a[j][i]; return s;
define i32 @overflows(i32 %n, i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal overflow
entry:
  br label %for.cond
for.cond:
  %s.0 = phi i32 [ 0, %entry ], [ %s.1, %for.inc6 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %s.1 = phi i32 [ %add, %for.body3 ], [ %s.0, %for.cond ]
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load i32, ptr %arrayidx5
  %add = add nsw i32 %s.1, %0
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret i32 %s.0
}

; unsigned s = 0; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) s += a[j][i]; return s;
define i32 @wraps(i32 %n, i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal
entry:
  br label %for.cond
for.cond:
  %s.0 = phi i32 [ 0, %entry ], [ %s.1, %for.inc6 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %s.1 = phi i32 [ %add, %for.body3 ], [ %s.0, %for.cond ]
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load i32, ptr %arrayidx5
  %add = add i32 %s.1, %0
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret i32 %s.0
}

; Each cell keeps the order of its terms.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) s[i] += a[j][i];
define void @by_column(i32 %n, i32 %m, ptr %a, ptr noalias %s) {
  ;; interchange %for.cond1 = legal
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc9, %for.inc8 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end10
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc8
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x float], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x float], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load float, ptr %arrayidx5
  %idxprom6 = sext i32 %i.0 to i64
  %arrayidx7 = getelementptr inbounds float, ptr %s, i64 %idxprom6
  %1 = load float, ptr %arrayidx7
  %add = fadd float %1, %0
  store float %add, ptr %arrayidx7
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc8:
  %inc9 = add nsw i32 %i.0, 1
  br label %for.cond
for.end10:
  ret void
}

; for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) a[j][i] = 0;
define void @triangle(i32 %n, ptr %a) {
  ;; interchange %for.cond1 = legal new_bounds
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %i.0
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  store i32 0, ptr %arrayidx5
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret void
}

; int q = 0; for (int i = 0; i < 32; i++) for (int j = 0; j < 8; j++) b[q++] = a[j][i];
define void @running_index(i32 %n, i32 %m, ptr %a, ptr noalias %b) {
  ;; interchange %for.cond1 = legal induction
entry:
  br label %for.cond
for.cond:
  %q.0 = phi i32 [ 0, %entry ], [ %q.1, %for.inc9 ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc10, %for.inc9 ]
  %cmp = icmp slt i32 %i.0, 32
  br i1 %cmp, label %for.cond1, label %for.end11
for.cond1:
  %q.1 = phi i32 [ %inc, %for.body3 ], [ %q.0, %for.cond ]
  %j.0 = phi i32 [ %inc8, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, 8
  br i1 %cmp2, label %for.body3, label %for.inc9
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load i32, ptr %arrayidx5
  %inc = add nsw i32 %q.1, 1
  %idxprom6 = sext i32 %q.1 to i64
  %arrayidx7 = getelementptr inbounds i32, ptr %b, i64 %idxprom6
  store i32 %0, ptr %arrayidx7
  %inc8 = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc9:
  %inc10 = add nsw i32 %i.0, 1
  br label %for.cond
for.end11:
  ret void
}

; unsigned all = 0; for (int i = 0; i < n; i++) { unsigned s = 0; for (int j = 0; j < m; j++) s += a[j][i]; all += s * s; } return all;
define i32 @sum_of_squares(i32 %n, i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal scalar_expansion code_between
entry:
  br label %for.cond
for.cond:
  %all.0 = phi i32 [ 0, %entry ], [ %add6, %for.end ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc8, %for.end ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end9
for.cond1:
  %s.0 = phi i32 [ %add, %for.body3 ], [ 0, %for.cond ]
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load i32, ptr %arrayidx5
  %add = add i32 %s.0, %0
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  %mul = mul i32 %s.0, %s.0
  %add6 = add i32 %all.0, %mul
  %inc8 = add nsw i32 %i.0, 1
  br label %for.cond
for.end9:
  ret i32 %all.0
}

; for (int i = 0; i < 32; i++) if (i % 3) for (int j = 0; j < m; j++) a[j][i] = 0;
define void @guarded(i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal code_between
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, 32
  br i1 %cmp, label %for.body, label %for.end8
for.body:
  %rem = srem i32 %i.0, 3
  %tobool = icmp ne i32 %rem, 0
  br i1 %tobool, label %for.cond1, label %for.inc6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.body ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  store i32 0, ptr %arrayidx5
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret void
}

; for (int i = 0; i < 32; i++) { int x = b[i]; b[i] = 0; for (int j = 0; j < m; j++) a[j][i] = x; }
define void @taken_first(i32 %m, ptr %a, ptr noalias %b) {
  ;; interchange %for.cond3 = legal_after_splitting scalar_expansion
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc11, %for.inc10 ]
  %cmp = icmp slt i32 %i.0, 32
  br i1 %cmp, label %for.body, label %for.end12
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %b, i64 %idxprom1
  store i32 0, ptr %arrayidx2
  br label %for.cond3
for.cond3:
  %j.0 = phi i32 [ 0, %for.body ], [ %inc, %for.body5 ]
  %cmp4 = icmp slt i32 %j.0, %m
  br i1 %cmp4, label %for.body5, label %for.inc10
for.body5:
  %idxprom6 = sext i32 %j.0 to i64
  %arrayidx7 = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom6
  %idxprom8 = sext i32 %i.0 to i64
  %arrayidx9 = getelementptr inbounds [32 x i32], ptr %arrayidx7, i64 0, i64 %idxprom8
  store i32 %0, ptr %arrayidx9
  %inc = add nsw i32 %j.0, 1
  br label %for.cond3
for.inc10:
  %inc11 = add nsw i32 %i.0, 1
  br label %for.cond
for.end12:
  ret void
}

; int i; for (i = 0; i < 32; i++) for (int j = 0; j < m; j++) a[j][i] = 0; return i;
define i32 @counter_kept(i32 %m, ptr %a) {
  ;; interchange %for.cond1 = legal live_out
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, 32
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  store i32 0, ptr %arrayidx5
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret i32 %i.0
}

; Neither loop is parallel, and the interchange still assumes that the arrays are apart.
; for (int i = 1; i < 32; i++) for (int j = 0; j < m; j++) a[j + 1][i] = a[j][i] + a[j + 1][i - 1] + b[j];
define void @two_arrays(i32 %m, ptr %a, ptr %b) {
  ;; interchange %for.cond1 = legal
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 1, %entry ], [ %inc20, %for.inc19 ]
  %cmp = icmp slt i32 %i.0, 32
  br i1 %cmp, label %for.cond1, label %for.end21
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc19
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [32 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load i32, ptr %arrayidx5
  %add = add nsw i32 %j.0, 1
  %idxprom6 = sext i32 %add to i64
  %arrayidx7 = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom6
  %sub = sub nsw i32 %i.0, 1
  %idxprom8 = sext i32 %sub to i64
  %arrayidx9 = getelementptr inbounds [32 x i32], ptr %arrayidx7, i64 0, i64 %idxprom8
  %1 = load i32, ptr %arrayidx9
  %add10 = add nsw i32 %0, %1
  %idxprom11 = sext i32 %j.0 to i64
  %arrayidx12 = getelementptr inbounds i32, ptr %b, i64 %idxprom11
  %2 = load i32, ptr %arrayidx12
  %add13 = add nsw i32 %add10, %2
  %add14 = add nsw i32 %j.0, 1
  %idxprom15 = sext i32 %add14 to i64
  %arrayidx16 = getelementptr inbounds [32 x i32], ptr %a, i64 %idxprom15
  %idxprom17 = sext i32 %i.0 to i64
  %arrayidx18 = getelementptr inbounds [32 x i32], ptr %arrayidx16, i64 0, i64 %idxprom17
  store i32 %add13, ptr %arrayidx18
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc19:
  %inc20 = add nsw i32 %i.0, 1
  br label %for.cond
for.end21:
  ret void
}

; A local is private to both loops, but carries the last element of a column out of the inner one.
; for (int i = 0; i < n; i++) { int t[1]; t[0] = 0; for (int j = 0; j < 9; j++) t[0] = b[j * 64 + i]; a[i] = t[0]; }
define void @last_of_column(i32 %n, i32 %m, ptr noalias %a, ptr noalias %b) {
  ;; interchange %for.cond1 = blocked dependence
entry:
  %t = alloca [1 x i32]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc10, %for.end ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end11
for.body:
  %arrayidx = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  store i32 0, ptr %arrayidx
  br label %for.cond1
for.cond1:
  %j.0 = phi i32 [ 0, %for.body ], [ %inc, %for.body3 ]
  %cmp2 = icmp slt i32 %j.0, 9
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %j.0, 64
  %add = add nsw i32 %mul, %i.0
  %idxprom = sext i32 %add to i64
  %arrayidx4 = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx4
  %arrayidx5 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  store i32 %0, ptr %arrayidx5
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  %arrayidx6 = getelementptr inbounds [1 x i32], ptr %t, i64 0, i64 0
  %1 = load i32, ptr %arrayidx6
  %idxprom7 = sext i32 %i.0 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %a, i64 %idxprom7
  store i32 %1, ptr %arrayidx8
  %inc10 = add nsw i32 %i.0, 1
  br label %for.cond
for.end11:
  ret void
}

; for (i = 0; i < 64; i++) for (j = 0; j < 64; j++) *s ^= a[j][i];
define void @cell_in_both_loops(ptr noalias %s, ptr noalias %a) {
  ;; interchange %inner = legal update_order
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next_i, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %next_j, %inner ]
  %at = getelementptr inbounds [64 x i32], ptr %a, i64 %j, i64 %i
  %x = load i32, ptr %at
  %old = load i32, ptr %s
  %new = xor i32 %old, %x
  store i32 %new, ptr %s
  %next_j = add nuw nsw i64 %j, 1
  %more_j = icmp ult i64 %next_j, 64
  br i1 %more_j, label %inner, label %latch
latch:
  %next_i = add nuw nsw i64 %i, 1
  %more_i = icmp ult i64 %next_i, 64
  br i1 %more_i, label %outer, label %done
done:
  ret void
}
