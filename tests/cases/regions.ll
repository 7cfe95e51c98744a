; Regions, their domains and provisos, and each kind of obstacle.

%struct.vector = type { i32, ptr }

; A triangle, with a branch on a remainder.
; for (int i = 0; i < n; i++) for (int j = 0; j <= i; j++) if (j % 3 == 0 && j != n - 2) a[j] = 0;
define void @triangle(i32 %n, ptr %a) {
  ;; region %for.cond = %for.cond %for.cond1
  ;; domain %if.then = 0 <= %i < %n and 0 <= %j <= %i and %j % 3 = 0 and %j != %n - 2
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
  %cmp2 = icmp sle i32 %j, %i
  br i1 %cmp2, label %for.body3, label %for.end
for.body3:
  %rem = srem i32 %j, 3
  %cmp4 = icmp eq i32 %rem, 0
  br i1 %cmp4, label %land.lhs.true, label %if.end
land.lhs.true:
  %sub = sub nsw i32 %n, 2
  %cmp5 = icmp ne i32 %j, %sub
  br i1 %cmp5, label %if.then, label %if.end
if.then:
  %idxprom = sext i32 %j to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %if.end
if.end:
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

; A branch on data is over-approximated; and the twin, with a loop under it.
; for (int i = 0; i < n; i++) if (b[i] > 0) a[i] = 0;
define void @clipped(i32 %n, ptr %a, ptr %b) {
  ;; domain %if.then = at most 0 <= %i < %n
  ;; provided %for.cond = %a does not overlap %b
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %cmp1 = icmp sgt i32 %0, 0
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  %idxprom2 = sext i32 %i to i64
  %arrayidx3 = getelementptr inbounds i32, ptr %a, i64 %idxprom2
  store i32 0, ptr %arrayidx3
  br label %if.end
if.end:
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) if (b[i] > 0) for (int j = 0; j < n; j++) a[j] = 0;
define void @guarded(i32 %n, ptr %a, ptr %b) {
  ;; obstacles %for.cond = non_affine_branch
  ;; region %for.cond2 = %for.cond2
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc8, %for.inc7 ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end9
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %cmp1 = icmp sgt i32 %0, 0
  br i1 %cmp1, label %if.then, label %if.end
if.then:
  br label %for.cond2
for.cond2:
  %j = phi i32 [ 0, %if.then ], [ %inc, %for.inc ]
  %cmp3 = icmp slt i32 %j, %n
  br i1 %cmp3, label %for.body4, label %for.end
for.body4:
  %idxprom5 = sext i32 %j to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  store i32 0, ptr %arrayidx6
  br label %for.inc
for.inc:
  %inc = add nsw i32 %j, 1
  br label %for.cond2
for.end:
  br label %if.end
if.end:
  br label %for.inc7
for.inc7:
  %inc8 = add nsw i32 %i, 1
  br label %for.cond
for.end9:
  ret void
}

; Neighbours join, unless a call stands between them.
; for (int i = 0; i < n; i++) a[i] = 0; a[0] = 1; for (int j = 1; j < n; j++) a[j] = 2;
define void @neighbours(i32 %n, ptr %a) {
  ;; region %for.cond = %for.cond %for.cond2
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 0
  store i32 1, ptr %arrayidx1
  br label %for.cond2
for.cond2:
  %j = phi i32 [ 1, %for.end ], [ %inc8, %for.inc7 ]
  %cmp3 = icmp slt i32 %j, %n
  br i1 %cmp3, label %for.body4, label %for.end9
for.body4:
  %idxprom5 = sext i32 %j to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  store i32 2, ptr %arrayidx6
  br label %for.inc7
for.inc7:
  %inc8 = add nsw i32 %j, 1
  br label %for.cond2
for.end9:
  ret void
}

; for (int i = 0; i < n; i++) a[i] = 0; unknown(); for (int j = 1; j < n; j++) a[j] = 2;
define void @parted(i32 %n, ptr %a) {
  ;; region %for.cond = %for.cond
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  call void @unknown()
  br label %for.cond1
for.cond1:
  %j = phi i32 [ 1, %for.end ], [ %inc7, %for.inc6 ]
  %cmp2 = icmp slt i32 %j, %n
  br i1 %cmp2, label %for.body3, label %for.end8
for.body3:
  %idxprom4 = sext i32 %j to i64
  %arrayidx5 = getelementptr inbounds i32, ptr %a, i64 %idxprom4
  store i32 2, ptr %arrayidx5
  br label %for.inc6
for.inc6:
  %inc7 = add nsw i32 %j, 1
  br label %for.cond1
for.end8:
  ret void
}

declare void @unknown()

; Reloads become parameters, unless the loop plainly overwrites them.
; for (int i = 0; i < v->n; i++) v->data[i] = 0;
define void @reloaded(ptr %v) {
  ;; domain %for.body = 0 <= %i < %0
  ;; provided %for.cond = %v does not overlap %1; nothing writes %0; nothing writes %1
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %n = getelementptr inbounds nuw %struct.vector, ptr %v, i32 0, i32 0
  %0 = load i32, ptr %n
  %cmp = icmp slt i32 %i, %0
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %data = getelementptr inbounds nuw %struct.vector, ptr %v, i32 0, i32 1
  %1 = load ptr, ptr %data
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %1, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < a[2]; i++) a[i] = 0;
define void @overwritten(ptr %a) {
  ;; obstacles %for.cond = non_affine_bound
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 2
  %0 = load i32, ptr %arrayidx
  %cmp = icmp slt i32 %i, %0
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx1
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; With restrict, the reload is proved invariant.
; for (int i = 0; i < *n; i++) a[i] = 0;
define void @restricted(ptr noalias %n, ptr noalias %a) {
  ;; provided %for.cond = nothing writes %0 [proved]
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %0 = load i32, ptr %n
  %cmp = icmp slt i32 %i, %0
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; An unsigned index may wrap, and a call without effects is harmless.
; for (unsigned i = 0; i < n; i++) a[first + i] = pure(1);
define void @wrapping(i32 %n, i32 %first, ptr %a) {
  ;; provided %for.cond = %first + %i does not wrap as an unsigned 32-bit number
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp ult i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %call = call i32 @pure(i32 1)
  %add = add i32 %first, %i
  %idxprom = zext i32 %add to i64
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i64 %idxprom
  store i32 %call, ptr %arrayidx
  br label %for.inc
for.inc:
  %inc = add i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

declare i32 @pure(i32) memory(none) nounwind willreturn

; A memset with an affine length; and the twin, whose length is data.
; for (long i = 0; i < n; i++) __builtin_memset(a + i, 0, n - i);
define void @filled(i64 %n, ptr %a) {
  ;; region %for.cond = %for.cond
entry:
  br label %for.cond
for.cond:
  %i = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %add.ptr = getelementptr inbounds i8, ptr %a, i64 %i
  %sub = sub nsw i64 %n, %i
  call void @llvm.memset.p0.i64(ptr %add.ptr, i8 0, i64 %sub, i1 false)
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i, 1
  br label %for.cond
for.end:
  ret void
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)

; for (long i = 0; i < n; i++) __builtin_memset(a + i, 0, lengths[i]);
define void @ragged(i64 %n, ptr %a, ptr %lengths) {
  ;; obstacles %for.cond = non_affine_access
entry:
  br label %for.cond
for.cond:
  %i = phi i64 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i64 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %add.ptr = getelementptr inbounds i8, ptr %a, i64 %i
  %arrayidx = getelementptr inbounds i64, ptr %lengths, i64 %i
  %0 = load i64, ptr %arrayidx
  call void @llvm.memset.p0.i64(ptr %add.ptr, i8 0, i64 %0, i1 false)
  br label %for.inc
for.inc:
  %inc = add nsw i64 %i, 1
  br label %for.cond
for.end:
  ret void
}

; All obstacles are listed, not only the first.
; for (int i = 0; i < n; i++) a[index[i]] = a[i * i];
define void @gathered(i32 %n, ptr %a, ptr %index) {
  ;; obstacles %for.cond = non_affine_access non_affine_access
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 %i, %i
  %idxprom = sext i32 %mul to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %index, i64 %idxprom1
  %1 = load i32, ptr %arrayidx2
  %idxprom3 = sext i32 %1 to i64
  %arrayidx4 = getelementptr inbounds i32, ptr %a, i64 %idxprom3
  store i32 %0, ptr %arrayidx4
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) a[i][0] = b[i];
define void @rows(i32 %n, ptr %a, ptr %b) {
  ;; obstacles %for.cond = varying_base unsettled_aliasing
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %b, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds ptr, ptr %a, i64 %idxprom1
  %1 = load ptr, ptr %arrayidx2
  %arrayidx3 = getelementptr inbounds i32, ptr %1, i64 0
  store i32 %0, ptr %arrayidx3
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) a[i] = ((char *)a)[i];
define void @punned(i32 %n, ptr %a) {
  ;; obstacles %for.cond = mixed_element_sizes
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i8, ptr %a, i64 %idxprom
  %0 = load i8, ptr %arrayidx
  %conv = sext i8 %0 to i32
  %idxprom1 = sext i32 %i to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  store i32 %conv, ptr %arrayidx2
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) { *port = 0; *shared = 1; __builtin_alloca(i); unknown(); }
define void @eventful(i32 %n, ptr %port, ptr %shared) {
  ;; obstacles %for.cond = unknown_call volatile_access atomic_access stack_allocation
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  store volatile i32 0, ptr %port
  store atomic i32 1, ptr %shared seq_cst, align 4
  %conv = sext i32 %i to i64
  %0 = alloca i8, i64 %conv
  call void @unknown()
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) *(char *)(address + i) = ((char *)4096)[i];
define void @forged(i32 %n, i64 %address) {
  ;; obstacles %for.cond = integer_to_pointer missing_base
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i8, ptr inttoptr (i64 4096 to ptr), i64 %idxprom
  %0 = load i8, ptr %arrayidx
  %conv = sext i32 %i to i64
  %add = add nsw i64 %address, %conv
  %1 = inttoptr i64 %add to ptr
  store i8 %0, ptr %1
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; for (int i = 0; i < n; i++) if (a[i]) { unknown(); return; }
define void @searching(i32 %n, ptr %a) {
  ;; obstacles %for.cond = several_exits
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %if.then, label %if.end
if.then:
  call void @unknown()
  br label %for.end
if.end:
  br label %for.inc
for.inc:
  %inc = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; while (1) *a = 0;
define void @endless(ptr %a) {
  ;; obstacles %while.body = no_exit
entry:
  br label %while.body
while.body:
  store i32 0, ptr %a
  br label %while.body
}

; for (int i = 0; i < n; i++) { if (a[0]) goto second; first: a[1]++; second: if (a[2]--) goto first; }
define void @tangled(i32 %n, ptr %a) {
  ;; obstacles %for.cond = irreducible_control
entry:
  br label %for.cond
for.cond:
  %i = phi i32 [ 0, %entry ], [ %inc6, %for.inc ]
  %cmp = icmp slt i32 %i, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 0
  %0 = load i32, ptr %arrayidx
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %if.then, label %if.end
if.then:
  br label %second
if.end:
  br label %first
first:
  %arrayidx1 = getelementptr inbounds i32, ptr %a, i64 1
  %1 = load i32, ptr %arrayidx1
  %inc = add nsw i32 %1, 1
  store i32 %inc, ptr %arrayidx1
  br label %second
second:
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 2
  %2 = load i32, ptr %arrayidx2
  %dec = add nsw i32 %2, -1
  store i32 %dec, ptr %arrayidx2
  %tobool3 = icmp ne i32 %2, 0
  br i1 %tobool3, label %if.then4, label %if.end5
if.then4:
  br label %first
if.end5:
  br label %for.inc
for.inc:
  %inc6 = add nsw i32 %i, 1
  br label %for.cond
for.end:
  ret void
}

; Without a count, a test that holds on one stretch of iterations gives the domain.
define void @affine_test_without_count(ptr %a, i32 %n, i32 %m) {
  ;; count %loop = none
  ;; region %loop = %loop
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp sgt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i8, ptr %a, i32 %i
  store i8 0, ptr %at
  %next = add nsw i32 %i, 0
  br label %loop
done:
  ret void
}

; An indirect branch tests nothing that could be affine.
define void @indirect_branches(ptr %target, ptr %a) {
  ;; obstacles %inner = non_affine_bound
  ;; obstacles %outer = non_affine_bound non_affine_branch
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  indirectbr ptr %target, [ label %inner, label %latch ]
inner:
  store i8 0, ptr %a
  indirectbr ptr %target, [ label %inner, label %latch ]
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %outer, label %done
done:
  ret void
}

; Thirteen levels of loops are past the limit.
define void @too_deep(i1 %again) {
  ;; limits = region_size
entry:
  br label %in1
in1:
  br label %in2
in2:
  br label %in3
in3:
  br label %in4
in4:
  br label %in5
in5:
  br label %in6
in6:
  br label %in7
in7:
  br label %in8
in8:
  br label %in9
in9:
  br label %in10
in10:
  br label %in11
in11:
  br label %in12
in12:
  br label %in13
in13:
  br label %out13
out13:
  br i1 %again, label %in13, label %out12
out12:
  br i1 %again, label %in12, label %out11
out11:
  br i1 %again, label %in11, label %out10
out10:
  br i1 %again, label %in10, label %out9
out9:
  br i1 %again, label %in9, label %out8
out8:
  br i1 %again, label %in8, label %out7
out7:
  br i1 %again, label %in7, label %out6
out6:
  br i1 %again, label %in6, label %out5
out5:
  br i1 %again, label %in5, label %out4
out4:
  br i1 %again, label %in4, label %out3
out3:
  br i1 %again, label %in3, label %out2
out2:
  br i1 %again, label %in2, label %out1
out1:
  br i1 %again, label %in1, label %out0
out0:
  ret void
}
