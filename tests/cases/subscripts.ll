; Subscripts, sizes and elements, from offsets.

%struct.point = type { i32, i16, i16, i32 }

; A hand-flattened matrix with 32-bit indices. The bound of %j proves the subscript.
; for (int i = 0; i < n; i++) for (int j = 0; j < m - 1; j++) a[i * m + j + 1] = 0;
define void @flattened(i32 %n, i32 %m, ptr %a) {
  ;; subscripts %a = %a[%i][%j + 1] in [*][%m] of 8 if 0 <= %j + 1 < %m [proved]
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc6, %for.inc5 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end7
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %sub = sub nsw i32 %m, 1
  %cmp2 = icmp slt i32 %j, %sub
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i, %m
  %add = add nsw i32 %mul, %j
  %add4 = add nsw i32 %add, 1
  %idxprom = sext i32 %add4 to i64
  %arrayidx = getelementptr inbounds double, ptr %a, i64 %idxprom
  store double 0.000000e+00, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc5
for.inc5:
  %inc6 = add nsw i32 %i, 1
  br label %for.cond
for.end7:
  ret void
}

; Its twin: nothing relates the bound of %j to the row.
; for (int i = 0; i < n; i++) for (int j = 0; j < w; j++) a[i * m + j] = 0;
define void @unproved(i32 %n, i32 %m, i32 %w, ptr %a) {
  ;; subscripts %a = %a[%i][%j] in [*][%m] of 8 if 0 <= %j < %m
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end6
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %w
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i, %m
  %add = add nsw i32 %mul, %j
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds double, ptr %a, i64 %idxprom
  store double 0.000000e+00, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc4
for.inc4:
  %inc5 = add nsw i32 %i, 1
  br label %for.cond
for.end6:
  ret void
}

; A variable-length array, whose sizes are extended without sign.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) for (int k = 0; k < p; k++) a[i][j][k] = 0;
define void @variable(i32 %n, i32 %m, i32 %p, ptr %a) {
  ;; subscripts %a = %a[%i][%j][%k] in [*][%m][%p] of 4 if 0 <= %j < %m [proved]; 0 <= %k < %p [proved]
entry:
  %0 = zext i32 %n to i64
  %1 = zext i32 %m to i64
  %2 = zext i32 %p to i64
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc15, %for.inc14 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end16
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc12, %for.inc11 ]
  %cmp2 = icmp slt i32 %j, %m
  br i1 %cmp2, label %for.body3, label %for.end13
for.body3:
  br label %for.cond4
for.cond4:
  %k = phi i32 [ 0, %for.body3 ], [ %inc, %for.inc ]
  %cmp5 = icmp slt i32 %k, %p
  br i1 %cmp5, label %for.body6, label %for.end
for.body6:
  %idxprom = sext i32 %i to i64
  %3 = mul nuw i64 %1, %2
  %4 = mul nsw i64 %idxprom, %3
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %4
  %idxprom7 = sext i32 %j to i64
  %5 = mul nsw i64 %idxprom7, %2
  %arrayidx8 = getelementptr inbounds float, ptr %arrayidx, i64 %5
  %idxprom9 = sext i32 %k to i64
  %arrayidx10 = getelementptr inbounds float, ptr %arrayidx8, i64 %idxprom9
  store float 0.000000e+00, ptr %arrayidx10
  br label %for.inc
for.inc:
  %inc = add nsw i32 %k, 1
  br label %for.cond4
for.end:
  br label %for.inc11
for.inc11:
  %inc12 = add nsw i32 %j, 1
  br label %for.cond1
for.end13:
  br label %for.inc14
for.inc14:
  %inc15 = add nsw i32 %i, 1
  br label %for.cond
for.end16:
  ret void
}

; A column that falls counts from the end of its row.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i * m + m - 1 - j] = 0;
define void @mirrored(i32 %n, i32 %m, ptr %a) {
  ;; subscripts %a = %a[%i][%m - %j - 1] in [*][%m] of 1 if 0 <= %m - %j - 1 < %m [proved]
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc6, %for.inc5 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end7
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %m
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i, %m
  %add = add nsw i32 %mul, %m
  %sub = sub nsw i32 %add, 1
  %sub4 = sub nsw i32 %sub, %j
  %idxprom = sext i32 %sub4 to i64
  %arrayidx = getelementptr inbounds i8, ptr %a, i64 %idxprom
  store i8 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc5
for.inc5:
  %inc6 = add nsw i32 %i, 1
  br label %for.cond
for.end7:
  ret void
}

; The row is one longer than a parameter; and the twin, where that stride is a diagonal.
; for (int i = 0; i < n; i++) for (int j = 0; j <= n; j++) a[i * (n + 1) + j] = 0;
define void @padded(i32 %n, ptr %a) {
  ;; subscripts %a = %a[%i][%j] in [*][%n + 1] of 4 if 0 <= %j < %n + 1 [proved]
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc6, %for.inc5 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end7
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp sle i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %add = add nsw i32 %n, 1
  %mul = mul nsw i32 %i, %add
  %add4 = add nsw i32 %mul, %j
  %idxprom = sext i32 %add4 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc5
for.inc5:
  %inc6 = add nsw i32 %i, 1
  br label %for.cond
for.end7:
  ret void
}

; for (int i = 0; i < n; i++) a[i * n + i] = 0;
define void @diagonal(i32 %n, ptr %a) {
  ;; subscripts %a = %a[%i][%i] in [*][%n] of 4 if 0 <= %i < %n [proved]
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 %i, %n
  %add = add nsw i32 %mul, %i
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; A fixed-size array; and the twin, where a short constant stride is no row.
; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[2 * i][j] = 0;
define void @fixed(i32 %n, ptr %a) {
  ;; subscripts %a = %a[2*%i][%j] in [*][10] of 4 if 0 <= %j < 10
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc7, %for.inc6 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end8
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 2, %i
  %idxprom = sext i32 %mul to i64
  %arrayidx = getelementptr inbounds [10 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %j to i64
  %arrayidx5 = getelementptr inbounds [10 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  store i32 0, ptr %arrayidx5
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc6
for.inc6:
  %inc7 = add nsw i32 %i, 1
  br label %for.cond
for.end8:
  ret void
}

; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[2 * i + j] = 0;
define void @sliding(i32 %n, ptr %a) {
  ;; subscripts %a = %a[2*%i + %j] in [*] of 4
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end6
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 2, %i
  %add = add nsw i32 %mul, %j
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc4
for.inc4:
  %inc5 = add nsw i32 %i, 1
  br label %for.cond
for.end6:
  ret void
}

; A pointer that walks on across the inner loop moves by max(m, 0) in the outer one.
; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) *a++ = 0;
define void @walking(i32 %n, i32 %m, ptr %a) {
  ;; subscripts %a = %a[%i][%j] in [*][%m] of 2 if 0 <= %j < %m [proved]
entry:
  br label %for.cond
for.cond:
  %a.now = phi ptr [ %a, %entry ], [ %a.addr.1, %for.inc4 ]
  %i = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end6
for.body:
  br label %for.cond1
for.cond1:
  %a.addr.1 = phi ptr [ %a.now, %for.body ], [ %incdec.ptr, %for.inc ]
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %m
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %incdec.ptr = getelementptr inbounds nuw i16, ptr %a.addr.1, i32 1
  store i16 0, ptr %a.addr.1
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc4
for.inc4:
  %inc5 = add nsw i32 %i, 1
  br label %for.cond
for.end6:
  ret void
}

; The members of records of 12 bytes.
; for (int i = 0; i < n; i++) a[i].x = a[i + 1].z;
define void @records(i32 %n, ptr %a) {
  ;; subscripts %a = %a[%i + 1]+6 in [*] of 12; %a[%i] in [*] of 12
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %add = add nsw i32 %i, 1
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds %struct.point, ptr %a, i64 %idxprom
  %z = getelementptr inbounds nuw %struct.point, ptr %arrayidx, i32 0, i32 2
  %0 = load i16, ptr %z
  %conv = sext i16 %0 to i32
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds %struct.point, ptr %a, i64 %idxprom1
  %x = getelementptr inbounds nuw %struct.point, ptr %arrayidx2, i32 0, i32 0
  store i32 %conv, ptr %x
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; Two strides that share no factor fit no shape.
; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i * s + j * t] = 0;
define void @unrelated(i32 %n, i32 %s, i32 %t, ptr %a) {
  ;; obstacles %for.cond = non_affine_access
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc6, %for.inc5 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end7
for.body:
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 0, %for.body ], [ %inc, %for.inc ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %mul = mul nsw i32 %i, %s
  %mul4 = mul nsw i32 %j, %t
  %add = add nsw i32 %mul, %mul4
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond1
for.end:
  br label %for.inc5
for.inc5:
  %inc6 = add nsw i32 %i, 1
  br label %for.cond
for.end7:
  ret void
}

; A diagonal that runs backwards through its rows, and one that runs backwards through its columns.
; for (long i = 0; i < 10; i++) { a[3 * i][9 - i] = 0; b[9 - i][2 * i] = 0; }
define void @diagonals(ptr %a, ptr %b) {
  ;; subscripts %a = %a[3*%i][9 - %i] in [*][100] of 4 if 0 <= 9 - %i < 100 [proved]
  ;; subscripts %b = %b[9 - %i][2*%i] in [*][100] of 4 if 0 <= 2*%i < 100 [proved]
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %thrice = mul nsw i64 %i, 3
  %twice = mul nsw i64 %i, 2
  %back = sub nsw i64 9, %i
  %p = getelementptr inbounds [100 x i32], ptr %a, i64 %thrice, i64 %back
  store i32 0, ptr %p
  %q = getelementptr inbounds [100 x i32], ptr %b, i64 %back, i64 %twice
  store i32 0, ptr %q
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
