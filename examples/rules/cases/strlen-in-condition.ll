; rules: ../strlen-in-condition.ascent

%struct.line = type { i32, ptr }
define void @behind_and(ptr %s, ptr %to, i64 %n) {
  ;; finding strlen-in-condition = each iteration of loop #1 over %i.0 measures %s again
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp ult i64 %i.0, %n
  br i1 %cmp, label %land.rhs, label %land.end
land.rhs:
  %call = call i64 @strlen(ptr %s)
  %cmp1 = icmp ult i64 %i.0, %call
  br label %land.end
land.end:
  %0 = phi i1 [ false, %for.cond ], [ %cmp1, %land.rhs ]
  br i1 %0, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds nuw i8, ptr %to, i64 %i.0
  store i8 0, ptr %arrayidx
  %inc = add i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

declare i64 @strlen(ptr)
define void @member(ptr %line, ptr %to) {
  ;; finding strlen-in-condition = each iteration of loop #1 over %i.0 measures %0 again
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i64 [ 0, %entry ], [ %inc, %for.body ]
  %text = getelementptr inbounds nuw %struct.line, ptr %line, i32 0, i32 1
  %0 = load ptr, ptr %text
  %call = call i64 @strlen(ptr %0)
  %cmp = icmp ult i64 %i.0, %call
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %arrayidx = getelementptr inbounds nuw i8, ptr %to, i64 %i.0
  store i8 0, ptr %arrayidx
  %inc = add i64 %i.0, 1
  br label %for.cond
for.end:
  ret void
}

define void @walking(ptr %s) {
  ;; finding strlen-in-condition = none
entry:
  br label %while.cond
while.cond:
  %s.addr.0 = phi ptr [ %s, %entry ], [ %incdec.ptr, %while.body ]
  %call = call i64 @strlen(ptr %s.addr.0)
  %cmp = icmp ugt i64 %call, 3
  br i1 %cmp, label %while.body, label %while.end
while.body:
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %s.addr.0, i32 1
  br label %while.cond
while.end:
  ret void
}

define void @advancing(ptr %line) {
  ;; finding strlen-in-condition = none
entry:
  br label %while.cond
while.cond:
  %text = getelementptr inbounds nuw %struct.line, ptr %line, i32 0, i32 1
  %0 = load ptr, ptr %text
  %call = call i64 @strlen(ptr %0)
  %cmp = icmp ugt i64 %call, 3
  br i1 %cmp, label %while.body, label %while.end
while.body:
  %text1 = getelementptr inbounds nuw %struct.line, ptr %line, i32 0, i32 1
  %1 = load ptr, ptr %text1
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %1, i32 1
  store ptr %incdec.ptr, ptr %text1
  br label %while.cond
while.end:
  ret void
}

define void @in_body(ptr %s, ptr %to) {
  ;; finding strlen-in-condition = none
entry:
  br label %for.cond
for.cond:
  %i.0 = phi i32 [ 0, %entry ], [ %inc, %for.body ]
  %cmp = icmp slt i32 %i.0, 9
  br i1 %cmp, label %for.body, label %for.end
for.body:
  %call = call i64 @strlen(ptr %s)
  %idxprom = sext i32 %i.0 to i64
  %arrayidx = getelementptr inbounds i64, ptr %to, i64 %idxprom
  store i64 %call, ptr %arrayidx
  %inc = add nsw i32 %i.0, 1
  br label %for.cond
for.end:
  ret void
}
