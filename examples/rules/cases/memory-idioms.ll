; rules: ../memory-idioms.ascent

define void @set_all_bits(ptr %a, ptr %b, i64 %n) {
  ;; finding memset-loop = loop #1 over %i is a memset of %a
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 -1, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @set_to_one(ptr %a, ptr %b, i64 %n) {
  ;; finding memset-loop = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @set_bytes(ptr %a, i8 %x, i64 %n) {
  ;; finding memset-loop = loop #1 over %i is a memset of %a
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @count_bytes(ptr %a, ptr %b, i64 %n) {
  ;; finding memset-loop = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i8, ptr %a, i64 %i
  %x = trunc i64 %i to i8
  store i8 %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @copy(ptr %a, ptr %b, i64 %n) {
  ;; finding memcpy-loop = loop #1 over %i is a memcpy from %b to %a, unless they overlap
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @copy_apart(ptr noalias %a, ptr %b, i64 %n) {
  ;; finding memcpy-loop = loop #1 over %i is a memcpy from %b to %a
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}

define void @double(ptr %a, ptr %b, i64 %n) {
  ;; finding memcpy-loop = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %from
  %y = shl i32 %x, 1
  store i32 %y, ptr %to
  %next = add nsw i64 %i, 1
  br label %loop
done:
  ret void
}
