; Assumptions: none that cannot hold, and none that is not needed.

; The last column of each row is the first of the next.
; for (int i = 0; i < n; i++) for (int j = 0; j <= m; j++) a[i * m + j]++;
define void @overlapping_rows(i32 %n, i32 %m, ptr %a) {
  ;; verdict %for.cond = reduction add
  ;; verdict %for.cond1 = parallel (independent)
  ;; region %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc6, %for.inc5 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end7
for.cond1:
  %j.0 = phi i32 [ %inc4, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp sle i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc5
for.body3:
  %mul = mul nsw i32 %i.0, %m
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %inc4 = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc5:
  %inc6 = add nsw i32 %i.0, 1
  br label %for.cond
for.end7:
  ret void
}

; Another bound may or may not stay in the row. The inner loop needs no bound at all.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i * w + j]++;
define void @other_bound(i32 %n, i32 %m, i32 %w, ptr %a) {
  ;; verdict %for.cond = parallel if 0 <= %j.0 < %w
  ;; verdict %for.cond1 = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc6, %for.inc5 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end7
for.cond1:
  %j.0 = phi i32 [ %inc4, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc5
for.body3:
  %mul = mul nsw i32 %i.0, %w
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %inc4 = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc5:
  %inc6 = add nsw i32 %i.0, 1
  br label %for.cond
for.end7:
  ret void
}

; The first iteration steps out of the row.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i * m + j] = a[i * m + j - 1];
define void @before_the_row(i32 %n, i32 %m, ptr %a) {
  ;; verdict %for.cond = blocked dependence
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
  %mul = mul nsw i32 %i.0, %m
  %add = add nsw i32 %mul, %j.0
  %sub = sub nsw i32 %add, 1
  %idxprom = sext i32 %sub to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul4 = mul nsw i32 %i.0, %m
  %add5 = add nsw i32 %mul4, %j.0
  %idxprom6 = sext i32 %add5 to i64
  %arrayidx7 = getelementptr inbounds i32, ptr %a, i64 %idxprom6
  store i32 %0, ptr %arrayidx7
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc8:
  %inc9 = add nsw i32 %i.0, 1
  br label %for.cond
for.end10:
  ret void
}

; A guard keeps it inside.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) if (j != 0) a[i * m + j] = a[i * m + j - 1];
define void @border_skipped(i32 %n, i32 %m, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc10, %for.inc9 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end11
for.cond1:
  %j.0 = phi i32 [ %inc, %for.inc ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc9
for.body3:
  %cmp4 = icmp ne i32 %j.0, 0
  br i1 %cmp4, label %if.then, label %for.inc
if.then:
  %mul = mul nsw i32 %i.0, %m
  %add = add nsw i32 %mul, %j.0
  %sub = sub nsw i32 %add, 1
  %idxprom = sext i32 %sub to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %mul5 = mul nsw i32 %i.0, %m
  %add6 = add nsw i32 %mul5, %j.0
  %idxprom7 = sext i32 %add6 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %a, i64 %idxprom7
  store i32 %0, ptr %arrayidx8
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc9:
  %inc10 = add nsw i32 %i.0, 1
  br label %for.cond
for.end11:
  ret void
}

; Each bound can hold, but not both.
; for (int i = 0; i < n; i++) { for (int j = 0; j < m; j++) a[i * w + j] = 0; for (int k = 0; k <= w; k++) b[i * m + k] = 0; }
define void @rivals(i32 %n, i32 %m, i32 %w, ptr noalias %a, ptr noalias %b) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc15, %for.inc14 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end16
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.cond4
for.body3:
  %mul = mul nsw i32 %i.0, %w
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.cond4:
  %k.0 = phi i32 [ %inc12, %for.body6 ], [ 0, %for.cond1 ]
  %cmp5 = icmp sle i32 %k.0, %w
  br i1 %cmp5, label %for.body6, label %for.inc14
for.body6:
  %mul7 = mul nsw i32 %i.0, %m
  %add8 = add nsw i32 %mul7, %k.0
  %idxprom9 = sext i32 %add8 to i64
  %arrayidx10 = getelementptr inbounds i32, ptr %b, i64 %idxprom9
  store i32 0, ptr %arrayidx10
  %inc12 = add nsw i32 %k.0, 1
  br label %for.cond4
for.inc14:
  %inc15 = add nsw i32 %i.0, 1
  br label %for.cond
for.end16:
  ret void
}

; An offset of the whole array is no part of a column.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[first + i * m + j]++;
define void @shifted(i32 %n, i32 %m, i32 %first, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end8
for.cond1:
  %j.0 = phi i32 [ %inc5, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %m
  br i1 %cmp2, label %for.body3, label %for.inc6
for.body3:
  %mul = mul nsw i32 %i.0, %m
  %add = add nsw i32 %first, %mul
  %add4 = add nsw i32 %add, %j.0
  %idxprom = sext i32 %add4 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %inc5 = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc6:
  %inc7 = add nsw i32 %i.0, 1
  br label %for.cond
for.end8:
  ret void
}

; A step need not exceed the start.
; for (int i = 0; i < n; i++) a[i * step + 3] = 0;
define void @stepped(i32 %n, i32 %step, ptr %a) {
  ;; verdict %for.cond = parallel if %step is not 0
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 %i.0, %step
  %add = add nsw i32 %mul, 3
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; Nor is it the length of a row, where the loop steps along one.
; for (int j = 0; j < m; j += step) a[i * m + j]++;
define void @stepped_row(i32 %i, i32 %m, i32 %step, ptr %a) {
  ;; verdict %for.cond = parallel if %step is not 0; no address wraps; %step is positive
  ;; region %for.cond = none
entry:
  br label %for.cond
for.cond:
  %j.0 = phi i32 [ 0, %entry ], [ %add1, %for.body ]
  %cmp = icmp slt i32 %j.0, %m
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 %i, %m
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %add1 = add nsw i32 %j.0, %step
  br label %for.cond
for.end:
  ret void
}

; A tile's own test keeps it inside the tile.
; if (size > 0) for (int i = 0; i < n; i += size) for (int j = i; j < i + size; j++) a[j]++;
define void @tiled(i32 %n, i32 %size, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  %cmp = icmp sgt i32 %size, 0
  br i1 %cmp, label %for.cond, label %if.end
for.cond:
  %i.0 = phi i32 [ %add7, %for.inc6 ], [ 0, %entry ]
  %cmp1 = icmp slt i32 %i.0, %n
  br i1 %cmp1, label %for.cond2, label %if.end
for.cond2:
  %j.0 = phi i32 [ %inc5, %for.body4 ], [ %i.0, %for.cond ]
  %add = add nsw i32 %i.0, %size
  %cmp3 = icmp slt i32 %j.0, %add
  br i1 %cmp3, label %for.body4, label %for.inc6
for.body4:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %inc5 = add nsw i32 %j.0, 1
  br label %for.cond2
for.inc6:
  %add7 = add nsw i32 %i.0, %size
  br label %for.cond
if.end:
  ret void
}

; But not this one.
; if (size > 0) for (int i = 0; i < n; i += size) for (int j = i; j <= i + size; j++) a[j]++;
define void @tiled_too_far(i32 %n, i32 %size, ptr %a) {
  ;; verdict %for.cond = reduction add
entry:
  %cmp = icmp sgt i32 %size, 0
  br i1 %cmp, label %for.cond, label %if.end
for.cond:
  %i.0 = phi i32 [ %add7, %for.inc6 ], [ 0, %entry ]
  %cmp1 = icmp slt i32 %i.0, %n
  br i1 %cmp1, label %for.cond2, label %if.end
for.cond2:
  %j.0 = phi i32 [ %inc5, %for.body4 ], [ %i.0, %for.cond ]
  %add = add nsw i32 %i.0, %size
  %cmp3 = icmp sle i32 %j.0, %add
  br i1 %cmp3, label %for.body4, label %for.inc6
for.body4:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %inc5 = add nsw i32 %j.0, 1
  br label %for.cond2
for.inc6:
  %add7 = add nsw i32 %i.0, %size
  br label %for.cond
if.end:
  ret void
}

; The bound follows from the loop's own test, once the load is invariant.
; for (int i = 0; i < n; i++) for (int j = 0; j < *m; j++) a[i * *m + j] = 0;
define void @reloaded_row(i32 %n, ptr %m, ptr %a) {
  ;; verdict %for.cond = parallel if %a does not overlap %m; nothing writes %0
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %0 = load i32, ptr %m
  %cmp2 = icmp slt i32 %j.0, %0
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %1 = load i32, ptr %m
  %mul = mul nsw i32 %i.0, %1
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  ret void
}

; for (int i = 0; i < n; i++) for (int j = 0; j <= *m; j++) a[i * *m + j] = 0;
define void @reloaded_overlap(i32 %n, ptr %m, ptr %a) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %0 = load i32, ptr %m
  %cmp2 = icmp sle i32 %j.0, %0
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %1 = load i32, ptr %m
  %mul = mul nsw i32 %i.0, %1
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  ret void
}

; A cleared row has the length of a row.
; for (int i = 0; i < n; i++) { __builtin_memset(a + i * m, 0, m * sizeof *a); for (int j = 0; j < m; j++) a[i * m + j]++; }
define void @cleared(i32 %n, i32 %m, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc9, %for.inc8 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end10
for.body:
  %mul = mul nsw i32 %i.0, %m
  %idx.ext = sext i32 %mul to i64
  %add.ptr = getelementptr inbounds i32, ptr %a, i64 %idx.ext
  %conv = sext i32 %m to i64
  %mul1 = mul i64 %conv, 4
  call void @llvm.memset.p0.i64(ptr %add.ptr, i8 0, i64 %mul1, i1 false)
  br label %for.cond2
for.cond2:
  %j.0 = phi i32 [ 0, %for.body ], [ %inc7, %for.body5 ]
  %cmp3 = icmp slt i32 %j.0, %m
  br i1 %cmp3, label %for.body5, label %for.inc8
for.body5:
  %mul6 = mul nsw i32 %i.0, %m
  %add = add nsw i32 %mul6, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %inc7 = add nsw i32 %j.0, 1
  br label %for.cond2
for.inc8:
  %inc9 = add nsw i32 %i.0, 1
  br label %for.cond
for.end10:
  ret void
}

; The count is past what a byte holds.
; for (int i = 0; i < 1000; i++) a[(unsigned char)i] = 0;
define void @byte_index(ptr %a) {
  ;; hoped-address %arrayidx = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, 1000
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv = trunc i32 %i.0 to i8
  %idxprom = zext i8 %conv to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; for (unsigned char i = 0; i < 300; i += 2) a[0]++;
define void @byte_counter(ptr %a) {
  ;; hoped-count %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i8 [ 0, %entry ], [ %conv3, %for.body ]
  %conv = zext i8 %i.0 to i32
  %cmp = icmp slt i32 %conv, 300
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 0
  %0 = load i32, ptr %arrayidx
  %inc = add nsw i32 %0, 1
  store i32 %inc, ptr %arrayidx
  %conv2 = zext i8 %i.0 to i32
  %add = add nsw i32 %conv2, 2
  %conv3 = trunc i32 %add to i8
  br label %for.cond
for.end:
  ret void
}

; The distance is odd.
; for (unsigned i = 0; i != 2 * n + 1; i += 2) *a = 0;
define void @odd_distance(i32 %n, ptr %a) {
  ;; hoped-count %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add1, %for.body ]
  %mul = mul i32 2, %n
  %add = add i32 %mul, 1
  %cmp = icmp ne i32 %i.0, %add
  br i1 %cmp, label %for.body, label %for.end
for.body:
  store volatile i32 0, ptr %a
  %add1 = add i32 %i.0, 2
  br label %for.cond
for.end:
  ret void
}

; The subtraction is meant to wrap.
; for (unsigned i = 0; i < 100; i++) if (i - 20 < 5) a[i] = 0;
define void @range_check(ptr %a) {
  ;; provided %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp ult i32 %i.0, 100
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %sub = sub i32 %i.0, 20
  %cmp1 = icmp ult i32 %sub, 5
  br i1 %cmp1, label %if.then, label %for.inc
if.then:
  %idxprom = zext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The store goes to the bound, through a pointer that is loaded again.
; for (int i = 0; i < **p; i++) **p = i;
define void @shrinks(ptr %p) {
  ;; hoped-count %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %0 = load ptr, ptr %p
  %1 = load i32, ptr %0
  %cmp = icmp slt i32 %i.0, %1
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %2 = load ptr, ptr %p
  store i32 %i.0, ptr %2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < *n; i++) ((char *)n)[1] = 0;
define void @half_overwritten(ptr %n) {
  ;; hoped-count %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %0 = load i32, ptr %n
  %cmp = icmp slt i32 %i.0, %0
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds i8, ptr %n, i64 1
  store i8 0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; One pointer is loaded before the loop, and one in it.
; int *a = *p; for (int i = 0; i < n; i++) a[i + 1] = (*p)[i];
define void @same_pointer(i32 %n, ptr %p) {
  ;; verdict %for.cond = blocked dependence
entry:
  %0 = load ptr, ptr %p
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %1 = load ptr, ptr %p
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %1, i64 %idxprom
  %2 = load i32, ptr %arrayidx
  %add = add nsw i32 %i.0, 1
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %0, i64 %idxprom1
  store i32 %2, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The same through an integer, a guard, and a choice.
; int *p = (int *)((unsigned long)a + 4); for (int i = 0; i < n; i++) p[i] = a[i];
define void @through_integer(i32 %n, ptr %a) {
  ;; verdict %for.cond = blocked dependence
entry:
  %0 = ptrtoint ptr %a to i64
  %add = add i64 %0, 4
  %1 = inttoptr i64 %add to ptr
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %2 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %1, i64 %idxprom1
  store i32 %2, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; if (a == b) for (int i = 0; i < n; i++) b[i + 1] = a[i];
define void @called_equal(i32 %n, ptr %a, ptr %b) {
  ;; verdict %for.cond = blocked dependence
entry:
  %cmp = icmp eq ptr %a, %b
  br i1 %cmp, label %for.cond, label %if.end
for.cond:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %cmp1 = icmp slt i32 %i.0, %n
  br i1 %cmp1, label %for.body, label %if.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i.0, 1
  %idxprom2 = sext i32 %add to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %b, i64 %idxprom2
  store i32 %0, ptr %arrayidx3
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
if.end:
  ret void
}

; int *p = n & 1 ? a : b; for (int i = 0; i < n; i++) p[i + 1] = a[i] + b[i];
define void @either(i32 %n, ptr %a, ptr %b) {
  ;; verdict %for.cond = blocked dependence
entry:
  %and = and i32 %n, 1
  %tobool = icmp ne i32 %and, 0
  %a.b = select i1 %tobool, ptr %a, ptr %b
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %b, i64 %idxprom1
  %1 = load i32, ptr %arrayidx2
  %add = add nsw i32 %0, %1
  %add3 = add nsw i32 %i.0, 1
  %idxprom4 = sext i32 %add3 to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %a.b, i64 %idxprom4
  store i32 %add, ptr %arrayidx5
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; int *p = n & 1 ? a : b; for (int i = 0; i < n; i++) p[i + 1] = a[i];
define void @perhaps_other(i32 %n, ptr %a, ptr %b) {
  ;; verdict %for.cond = parallel (independent) if %a.b does not overlap %a
entry:
  %and = and i32 %n, 1
  %tobool = icmp ne i32 %and, 0
  %a.b = select i1 %tobool, ptr %a, ptr %b
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %i.0, 1
  %idxprom1 = sext i32 %add to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a.b, i64 %idxprom1
  store i32 %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; The low bit of a product is a product of bits, whose two extensions once led to each other.
; if (x * y & 1) for (int i = 0; i < n; i++) a[i] = 0;
define void @low_bit(i32 %n, i32 %x, i32 %y, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  %mul = mul nsw i32 %x, %y
  %and = and i32 %mul, 1
  %tobool = icmp ne i32 %and, 0
  br i1 %tobool, label %for.cond, label %if.end
for.cond:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %if.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
if.end:
  ret void
}

; if (!(x << y & 1)) for (int i = 0; i < n; i++) a[i] = 0;
define void @low_bit_of_shift(i32 %n, i32 %x, i32 %y, ptr %a) {
  ;; verdict %for.cond = parallel (independent)
entry:
  %shl = shl i32 %x, %y
  %and = and i32 %shl, 1
  %tobool = icmp ne i32 %and, 0
  br i1 %tobool, label %if.end, label %for.cond
for.cond:
  %i.0 = phi i32 [ %inc, %for.body ], [ 0, %entry ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %if.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
if.end:
  ret void
}

; for (int i = 3; i < n; i += by) if (!(i & 1)) a[i] = 0;
define void @even_counter(i32 %n, i32 %by, ptr %a) {
  ;; verdict %for.cond = parallel if %by is not 0; no address wraps; %by is positive
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 3, %entry ], [ %add, %for.inc ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %and = and i32 %i.0, 1
  %tobool = icmp ne i32 %and, 0
  br i1 %tobool, label %for.inc, label %if.then
if.then:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %add = add nsw i32 %i.0, %by
  br label %for.cond
for.end:
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)
