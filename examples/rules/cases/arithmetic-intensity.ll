; rules: ../arithmetic-intensity.ascent

define void @scalar(ptr %y, ptr %x, double %a, i32 %n) {
  ;; rows intensity = loop #1 over %i.0, 0.083, 2*max(0, %n)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds double, ptr %x, i64 %idxprom
  %0 = load double, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds double, ptr %y, i64 %idxprom1
  %1 = load double, ptr %arrayidx2
  %2 = call double @llvm.fmuladd.f64(double %a, double %0, double %1)
  store double %2, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

declare double @llvm.fmuladd.f64(double, double, double)
define void @vector(ptr %y, ptr %x) {
  ;; rows intensity = loop #1 over %i.0, 0.083, 800
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, 100
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds <8 x float>, ptr %x, i64 %idxprom
  %0 = load <8 x float>, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds <8 x float>, ptr %x, i64 %idxprom1
  %1 = load <8 x float>, ptr %arrayidx2
  %mul = fmul <8 x float> %0, %1
  %idxprom3 = sext i32 %i.0 to i64
  %arrayidx4 = getelementptr inbounds <8 x float>, ptr %y, i64 %idxprom3
  store <8 x float> %mul, ptr %arrayidx4
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

define void @copy(ptr %y, ptr %x, i32 %n) {
  ;; rows intensity = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds double, ptr %x, i64 %idxprom
  %0 = load double, ptr %arrayidx
  %idxprom1 = sext i32 %i.0 to i64
  %arrayidx2 = getelementptr inbounds double, ptr %y, i64 %idxprom1
  store double %0, ptr %arrayidx2
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
