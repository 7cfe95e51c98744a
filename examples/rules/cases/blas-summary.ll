; rules: ../blas-summary.ascent

define void @rows(ptr noalias %m, ptr noalias %x, i32 %rows, i32 %n) {
  ;; verdict %for.cond = parallel (independent)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %conv = sext i32 %rows to i64
  %cmp = icmp slt i64 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv2 = sext i32 %n to i64
  %mul = mul nsw i64 %i.0, %conv2
  %add.ptr = getelementptr inbounds double, ptr %m, i64 %mul
  call void @cblas_daxpy(i32 %n, double 2.000000e+00, ptr %x, i32 1, ptr %add.ptr, i32 1)
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

declare void @cblas_daxpy(i32, double, ptr, i32, ptr, i32)
define void @one_row(ptr noalias %m, ptr noalias %x, i32 %rows, i32 %n) {
  ;; verdict %for.cond = blocked dependence
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %conv = sext i32 %rows to i64
  %cmp = icmp slt i64 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %add.ptr = getelementptr inbounds double, ptr %x, i64 %i.0
  call void @cblas_daxpy(i32 %n, double 2.000000e+00, ptr %add.ptr, i32 1, ptr %m, i32 1)
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

define void @strided(ptr noalias %m, ptr noalias %x, i32 %rows, i32 %n) {
  ;; verdict %for.cond = blocked call
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %conv = sext i32 %rows to i64
  %cmp = icmp slt i64 %i.0, %conv
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv2 = sext i32 %n to i64
  %mul = mul nsw i64 %i.0, %conv2
  %add.ptr = getelementptr inbounds double, ptr %m, i64 %mul
  call void @cblas_daxpy(i32 %n, double 2.000000e+00, ptr %x, i32 1, ptr %add.ptr, i32 2)
  %inc = add nsw i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
