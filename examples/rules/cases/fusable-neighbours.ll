; rules: ../fusable-neighbours.ascent

define void @behind(ptr %a, ptr %b, i32 %n) {
  ;; finding fusable = loop #1 over %i.0 from 1 and loop #2 over %i1.0 from 1 can be fused, if different arrays do not overlap
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 1, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.cond2
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %i.0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.cond2:
  %i1.0 = phi i32 [ %inc10, %for.body4 ], [ 1, %for.cond ]
  %cmp3 = icmp slt i32 %i1.0, %n
  br i1 %cmp3, label %for.body4, label %for.end11
for.body4:
  %sub = sub nsw i32 %i1.0, 1
  %idxprom5 = sext i32 %sub to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  %0 = load i32, ptr %arrayidx6
  %idxprom7 = sext i32 %i1.0 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %b, i64 %idxprom7
  store i32 %0, ptr %arrayidx8
  %inc10 = add nsw i32 %i1.0, 1
  br label %for.cond2
for.end11:
  ret void
}

define void @ahead(ptr %a, ptr %b, i32 %n) {
  ;; finding fusable = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.cond2
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %i.0, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.cond2:
  %i1.0 = phi i32 [ %inc10, %for.body4 ], [ 0, %for.cond ]
  %cmp3 = icmp slt i32 %i1.0, %n
  br i1 %cmp3, label %for.body4, label %for.end11
for.body4:
  %add = add nsw i32 %i1.0, 1
  %idxprom5 = sext i32 %add to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  %0 = load i32, ptr %arrayidx6
  %idxprom7 = sext i32 %i1.0 to i64
  %arrayidx8 = getelementptr inbounds i32, ptr %b, i64 %idxprom7
  store i32 %0, ptr %arrayidx8
  %inc10 = add nsw i32 %i1.0, 1
  br label %for.cond2
for.end11:
  ret void
}

define void @nests(ptr %a, ptr %b, i32 %n) {
  ;; finding fusable = loop #1 over %i.0 and loop #3 over %i7.0 can be fused, if different arrays do not overlap
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.cond8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %n
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %mul = mul nsw i32 %i.0, %n
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %i.0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.cond8:
  %i7.0 = phi i32 [ %inc27, %for.inc26 ], [ 0, %for.cond ]
  %cmp9 = icmp slt i32 %i7.0, %n
  br i1 %cmp9, label %for.cond12, label %for.end28
for.cond12:
  %j11.0 = phi i32 [ %inc24, %for.body14 ], [ 0, %for.cond8 ]
  %cmp13 = icmp slt i32 %j11.0, %n
  br i1 %cmp13, label %for.body14, label %for.inc26
for.body14:
  %mul15 = mul nsw i32 %i7.0, %n
  %add16 = add nsw i32 %mul15, %j11.0
  %idxprom17 = sext i32 %add16 to i64
  %arrayidx18 = getelementptr inbounds i32, ptr %a, i64 %idxprom17
  %0 = load i32, ptr %arrayidx18
  %mul19 = mul nsw i32 %i7.0, %n
  %add20 = add nsw i32 %mul19, %j11.0
  %idxprom21 = sext i32 %add20 to i64
  %arrayidx22 = getelementptr inbounds i32, ptr %b, i64 %idxprom21
  store i32 %0, ptr %arrayidx22
  %inc24 = add nsw i32 %j11.0, 1
  br label %for.cond12
for.inc26:
  %inc27 = add nsw i32 %i7.0, 1
  br label %for.cond8
for.end28:
  ret void
}

define void @transposed(ptr %a, ptr %b, i32 %n) {
  ;; finding fusable = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.cond1, label %for.cond8
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, %n
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  %mul = mul nsw i32 %i.0, %n
  %add = add nsw i32 %mul, %j.0
  %idxprom = sext i32 %add to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 %i.0, ptr %arrayidx
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.cond8:
  %i7.0 = phi i32 [ %inc27, %for.inc26 ], [ 0, %for.cond ]
  %cmp9 = icmp slt i32 %i7.0, %n
  br i1 %cmp9, label %for.cond12, label %for.end28
for.cond12:
  %j11.0 = phi i32 [ %inc24, %for.body14 ], [ 0, %for.cond8 ]
  %cmp13 = icmp slt i32 %j11.0, %n
  br i1 %cmp13, label %for.body14, label %for.inc26
for.body14:
  %mul15 = mul nsw i32 %j11.0, %n
  %add16 = add nsw i32 %mul15, %i7.0
  %idxprom17 = sext i32 %add16 to i64
  %arrayidx18 = getelementptr inbounds i32, ptr %a, i64 %idxprom17
  %0 = load i32, ptr %arrayidx18
  %mul19 = mul nsw i32 %i7.0, %n
  %add20 = add nsw i32 %mul19, %j11.0
  %idxprom21 = sext i32 %add20 to i64
  %arrayidx22 = getelementptr inbounds i32, ptr %b, i64 %idxprom21
  store i32 %0, ptr %arrayidx22
  %inc24 = add nsw i32 %j11.0, 1
  br label %for.cond12
for.inc26:
  %inc27 = add nsw i32 %i7.0, 1
  br label %for.cond8
for.end28:
  ret void
}

define void @total(ptr %a, i32 %n) {
  ;; finding fusable = none
entry:
  br label %for.cond
for.cond:
  %s.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.cond2
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  %0 = load i32, ptr %arrayidx
  %add = add nsw i32 %s.0, %0
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.cond2:
  %i1.0 = phi i32 [ %inc8, %for.body4 ], [ 0, %for.cond ]
  %cmp3 = icmp slt i32 %i1.0, %n
  br i1 %cmp3, label %for.body4, label %for.end9
for.body4:
  %idxprom5 = sext i32 %i1.0 to i64
  %arrayidx6 = getelementptr inbounds i32, ptr %a, i64 %idxprom5
  %1 = load i32, ptr %arrayidx6
  %sub = sub nsw i32 %1, %s.0
  store i32 %sub, ptr %arrayidx6
  %inc8 = add nsw i32 %i1.0, 1
  br label %for.cond2
for.end9:
  ret void
}
