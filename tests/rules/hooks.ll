; rules: hooks.ascent

declare i32 @width(i32)
declare i32 @other(i32)
declare i64 @index(i32, i64, i32)
declare ptr @element(ptr, i32)
declare ptr @back(ptr, i32)

define void @pure_bound(i32 %level) {
  ;; count %loop = i32 (0 smax %n)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %above = add i32 %level, 1
  %inner = call i32 @width(i32 %above)
  %n = call i32 @width(i32 %inner)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @pure_but_varying() {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = call i32 @width(i32 %i)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @pure_of_a_reload(ptr %p) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %level = load i32, ptr %p
  %n = call i32 @width(i32 %level)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @not_pure(i32 %level) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = call i32 @other(i32 %level)
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @pure_writes_nothing(ptr %p) {
  ;; hoped-count %loop = (0 smax %n) if %n unchanged [Proved]
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %p
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %w = call i32 @width(i32 %i)
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @other_may_write(ptr %p) {
  ;; hoped-count %loop = (0 smax %n) if %n unchanged
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %p
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %w = call i32 @other(i32 %i)
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @formulae(ptr %a, i32 %n) {
  ;; class %cell %loop = symbolic_stride (4 * (sext i32 %n to i64))
  ;; address %item = {(-8 + %a),+,8}<%loop>
  ;; address %earlier = {(-8 + %a),+,7}<%loop>
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = call i64 @index(i32 %i, i64 3, i32 %n)
  %cell = getelementptr inbounds i32, ptr %a, i64 %at
  store i32 0, ptr %cell
  %item = call ptr @element(ptr %a, i32 %i)
  %earlier = call ptr @back(ptr %item, i32 %i)
  store i32 0, ptr %item
  store i8 0, ptr %earlier
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @in_range(i32 %small) {
  ;; signed %small = 10..100
  ;; count %loop = i32 %small
  ;; max %loop = 100
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %small
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @apart(ptr %input, ptr %output, i32 %n) {
  ;; alias %from %to = no separate_storage
  ;; overlap %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = getelementptr inbounds i32, ptr %input, i32 %i
  %to = getelementptr inbounds i32, ptr %output, i32 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @not_apart(ptr %input, ptr %other, i32 %n) {
  ;; alias %from %to = none
  ;; overlap %loop = %input/%other
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = getelementptr inbounds i32, ptr %input, i32 %i
  %to = getelementptr inbounds i32, ptr %other, i32 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}
