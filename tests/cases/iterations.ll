; What iterations share: work arrays, halos and last values.

; The first cell is set, and each further one from the one before.
define void @in_pieces(ptr noalias %out, i32 %n) {
  ;; verdict %for.cond = parallel if each iteration has its own %line
entry:
  %line = alloca [8 x double]
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc12, %for.end ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end13
for.body:
  %conv = sitofp i32 %i.0 to double
  %arrayidx = getelementptr inbounds [8 x double], ptr %line, i64 0, i64 0
  store double %conv, ptr %arrayidx
  br label %for.cond1
for.cond1:
  %j.0 = phi i32 [ 1, %for.body ], [ %inc, %for.body4 ]
  %cmp2 = icmp slt i32 %j.0, 8
  br i1 %cmp2, label %for.body4, label %for.end
for.body4:
  %sub = sub nsw i32 %j.0, 1
  %idxprom = sext i32 %sub to i64
  %arrayidx5 = getelementptr inbounds [8 x double], ptr %line, i64 0, i64 %idxprom
  %0 = load double, ptr %arrayidx5
  %mul = fmul double %0, 2.000000e+00
  %idxprom6 = sext i32 %j.0 to i64
  %arrayidx7 = getelementptr inbounds [8 x double], ptr %line, i64 0, i64 %idxprom6
  store double %mul, ptr %arrayidx7
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.end:
  %arrayidx8 = getelementptr inbounds [8 x double], ptr %line, i64 0, i64 7
  %1 = load double, ptr %arrayidx8
  %idxprom9 = sext i32 %i.0 to i64
  %arrayidx10 = getelementptr inbounds double, ptr %out, i64 %idxprom9
  store double %1, ptr %arrayidx10
  %inc12 = add nsw i32 %i.0, 1
  br label %for.cond
for.end13:
  ret void
}

; a[width*k + o + 1 - j] = a[width*k + o + j]
define void @halo(ptr %a, i32 %n, i32 %width, i32 %depth, i32 %o) {
  ;; verdict %for.cond = parallel if 0 <= %o - %j.0 + 1 < %width; 16*%j.0 <= 8*%width
entry:
  br label %for.cond
for.cond:
  %k.0 = phi i32 [ 0, %entry ], [ %inc17, %for.inc16 ]
  %cmp = icmp slt i32 %k.0, %n
  br i1 %cmp, label %for.cond1, label %for.end18
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 1, %for.cond ]
  %cmp2 = icmp sle i32 %j.0, %depth
  br i1 %cmp2, label %for.body3, label %for.inc16
for.body3:
  %conv = sext i32 %width to i64
  %conv4 = sext i32 %k.0 to i64
  %mul = mul nsw i64 %conv, %conv4
  %conv5 = sext i32 %o to i64
  %add = add nsw i64 %mul, %conv5
  %conv6 = sext i32 %j.0 to i64
  %add7 = add nsw i64 %add, %conv6
  %arrayidx = getelementptr inbounds double, ptr %a, i64 %add7
  %0 = load double, ptr %arrayidx
  %conv8 = sext i32 %width to i64
  %conv9 = sext i32 %k.0 to i64
  %mul10 = mul nsw i64 %conv8, %conv9
  %conv11 = sext i32 %o to i64
  %add12 = add nsw i64 %mul10, %conv11
  %add13 = add nsw i64 %add12, 1
  %conv14 = sext i32 %j.0 to i64
  %sub = sub nsw i64 %add13, %conv14
  %arrayidx15 = getelementptr inbounds double, ptr %a, i64 %sub
  store double %0, ptr %arrayidx15
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc16:
  %inc17 = add nsw i32 %k.0, 1
  br label %for.cond
for.end18:
  ret void
}

; The last hit is another one in the other order.
define i32 @last_hit(ptr noalias %a) {
  ;; verdict %for.cond = reduction last (independent) if the threads' values of %hit.0 are combined in order
  ;; interchange %for.cond1 = legal live_out
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc8, %for.inc7 ]
  %hit.0 = phi i32 [ 0, %entry ], [ %hit.1, %for.inc7 ]
  %cmp = icmp slt i32 %i.0, 16
  br i1 %cmp, label %for.cond1, label %for.end9
for.cond1:
  %hit.1 = phi i32 [ %hit.2, %for.inc ], [ %hit.0, %for.cond ]
  %j.0 = phi i32 [ %inc, %for.inc ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, 16
  br i1 %cmp2, label %for.body3, label %for.inc7
for.body3:
  %idxprom = sext i32 %j.0 to i64
  %arrayidx = getelementptr inbounds [16 x i32], ptr %a, i64 %idxprom
  %idxprom4 = sext i32 %i.0 to i64
  %arrayidx5 = getelementptr inbounds [16 x i32], ptr %arrayidx, i64 0, i64 %idxprom4
  %0 = load i32, ptr %arrayidx5
  %cmp6 = icmp sgt i32 %0, 0
  br i1 %cmp6, label %if.then, label %for.inc
if.then:
  br label %for.inc
for.inc:
  %hit.2 = phi i32 [ %j.0, %if.then ], [ %hit.1, %for.body3 ]
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc7:
  %inc8 = add nsw i32 %i.0, 1
  br label %for.cond
for.end9:
  ret i32 %hit.0
}


; for (lo = 0, hi = n - 1; lo < hi; lo++, hi--) swap(a[lo], a[hi]);
define void @reversed(ptr %a, i32 %n) {
  ;; verdict %for.cond = parallel (independent)
entry:
  %sub = sub nsw i32 %n, 1
  br label %for.cond
for.cond:
  %lo.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %hi.0 = phi i32 [ %sub, %entry ], [ %dec, %for.body ]
  %cmp = icmp slt i32 %lo.0, %hi.0
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %lo.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %idxprom1 = sext i32 %hi.0 to i64
  %arrayidx2 = getelementptr inbounds i32, ptr %a, i64 %idxprom1
  %1 = load i32, ptr %arrayidx2
  %idxprom3 = sext i32 %lo.0 to i64
  %arrayidx4 = getelementptr inbounds i32, ptr %a, i64 %idxprom3
  store i32 %1, ptr %arrayidx4
  %idxprom5 = sext i32 %hi.0 to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  store i32 %0, ptr %arrayidx6
  %inc = add nsw i32 %lo.0, 1
  %dec = add nsw i32 %hi.0, -1
  br label %for.cond
for.end:
  ret void
}

; for (short i = 0; i < n; i++) a[i] = i;
define void @short_counter(ptr %a, i32 %n) {
  ;; verdict %for.cond = parallel if no address wraps; %i.0 does not wrap as a signed 16-bit number
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i16 [ 0, %entry ], [ %inc, %for.body ]
  %conv = sext i16 %i.0 to i32
  %cmp = icmp slt i32 %conv, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %conv2 = sext i16 %i.0 to i32
  %idxprom = sext i16 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %conv2, ptr %arrayidx
  %inc = add i16 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

; x[i * inc] *= 2;
define void @any_stride(ptr %x, i32 %n, i32 %inc) {
  ;; verdict %for.cond = parallel if %inc is not 0
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc2, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %mul = mul nsw i32 %i.0, %inc
  %idxprom = sext i32 %mul to i64
  %arrayidx = getelementptr inbounds double, ptr %x, i64 %idxprom
  %0 = load double, ptr %arrayidx
  %mul1 = fmul double %0, 2.000000e+00
  store double %mul1, ptr %arrayidx
  %inc2 = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

