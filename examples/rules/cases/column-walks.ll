; rules: ../column-walks.ascent

define void @by_columns(ptr %a, i32 %n) {
  ;; finding column-walk = store 4 B at %a + 4*%i + 4*%n*%j moves by 4*%n B in loop #2 over %j, but by one element in loop #1 over %i; try swapping them
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %row = mul nsw i32 %j, %n
  %at = add nsw i32 %row, %i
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

define void @by_rows(ptr %a, i32 %n) {
  ;; finding column-walk = none
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %row = mul nsw i32 %i, %n
  %at = add nsw i32 %row, %j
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

define void @by_short_columns(ptr %a, i32 %n) {
  ;; finding column-walk = none
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %row = mul nsw i32 %j, 3
  %at = add nsw i32 %row, %i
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
