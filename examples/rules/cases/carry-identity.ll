; rules: ../carry-identity.ascent

define void @stepped(ptr %a, i32 %n) {
  ;; count %for.cond = i32 (0 smax %n)
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %or = or i32 %i.0, 1
  %and = and i32 %i.0, 1
  %add = add nsw i32 %or, %and
  br label %for.cond
for.end:
  ret void
}

define void @other(ptr %a, i32 %n) {
  ;; count %for.cond = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %add, %for.body ]
  %cmp = icmp slt i32 %i.0, %n
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i32, ptr %a, i64 %idxprom
  store i32 0, ptr %arrayidx
  %or = or i32 %i.0, 1
  %and = and i32 %i.0, 2
  %add = add nsw i32 %or, %and
  br label %for.cond
for.end:
  ret void
}
