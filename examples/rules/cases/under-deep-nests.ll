; rules: ../under-deep-nests.ascent

define void @leaf() {
  ;; rows under_deep_nest = leaf
entry:
  ret void
}

define void @shallow() {
  ;; rows under_deep_nest = none
entry:
  ret void
}

define void @middle() {
  ;; rows under_deep_nest = none
entry:
  br label %for.cond
for.cond:
  %k.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %k.0, 9
  br i1 %cmp, label %for.body, label %for.end
for.body:
  call void @leaf()
  %inc = add nsw i32 %k.0, 1
  br label %for.cond
for.end:
  ret void
}

define void @top() {
  ;; rows under_deep_nest = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc5, %for.inc4 ]
  %cmp = icmp slt i32 %i.0, 9
  br i1 %cmp, label %for.cond1, label %for.end6
for.cond1:
  %j.0 = phi i32 [ %inc, %for.body3 ], [ 0, %for.cond ]
  %cmp2 = icmp slt i32 %j.0, 9
  br i1 %cmp2, label %for.body3, label %for.inc4
for.body3:
  call void @middle()
  call void @shallow()
  %inc = add nsw i32 %j.0, 1
  br label %for.cond1
for.inc4:
  %inc5 = add nsw i32 %i.0, 1
  br label %for.cond
for.end6:
  ret void
}
