; rules: ../index-hook.ascent

declare i32 @index(i32, i32, i32)
declare i32 @hash(i32, i32, i32)

define void @stated(ptr %a, i32 %n) {
  ;; class %cell %inner = unit_stride 4
  ;; class %cell %outer = symbolic_stride (4 * (sext i32 %n to i64))
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %at = call i32 @index(i32 %i, i32 %j, i32 %n)
  %cell = getelementptr inbounds i32, ptr %a, i32 %at
  store i32 0, ptr %cell
  %j.next = add nsw i32 %j, 1
  %more.j = icmp slt i32 %j.next, %n
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %outer, label %done
done:
  ret void
}

define void @not_stated(ptr %a, i32 %n) {
  ;; class %cell %inner = irregular call %at
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %at = call i32 @hash(i32 %i, i32 %j, i32 %n)
  %cell = getelementptr inbounds i32, ptr %a, i32 %at
  store i32 0, ptr %cell
  %j.next = add nsw i32 %j, 1
  %more.j = icmp slt i32 %j.next, %n
  br i1 %more.j, label %inner, label %latch
latch:
  %i.next = add nsw i32 %i, 1
  %more.i = icmp slt i32 %i.next, %n
  br i1 %more.i, label %outer, label %done
done:
  ret void
}
