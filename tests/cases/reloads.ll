; Bounds and bases that a loop loads again in each iteration.

declare void @work()

; The store may hit the bound or the base.
define void @open(ptr %s) {
  ;; count %loop = none
  ;; reason %loop = reloaded_value %n
  ;; hoped-count %loop = %n if %n unchanged
  ;; hoped-address %p = {%a,+,4}<%loop> if %a unchanged
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %n = load i64, ptr %s
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %field = getelementptr i8, ptr %s, i64 8
  %a = load ptr, ptr %field
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; A restrict pointer cannot.
define void @restricted(ptr %s, ptr noalias %a) {
  ;; hoped-count %loop = %n if %n unchanged [Proved]
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %n = load i64, ptr %s
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; Nor can a store that stays behind the bound.
define void @trailing_array(ptr %s) {
  ;; hoped-count %loop = %n if %n unchanged [Proved]
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %n = load i64, ptr %s
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %a = getelementptr inbounds i8, ptr %s, i64 8
  %slot = and i64 %i, 255
  %p = getelementptr inbounds i32, ptr %a, i64 %slot
  store i32 0, ptr %p
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; This store misses the bound in the iterations that load it, but hits it in the others.
define void @other_iteration(ptr %s, ptr noalias %a, i64 %k) {
  ;; hoped-address %p = {(%a + (sext i8 %x to i64)),+,1}<%loop> if %x unchanged
entry:
  %cell = getelementptr i8, ptr %s, i64 %k
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %q = getelementptr i8, ptr %s, i64 %i
  store i8 0, ptr %q
  %differs = icmp ne i64 %i, %k
  br i1 %differs, label %body, label %latch
body:
  %x = load i8, ptr %cell
  %row = getelementptr i8, ptr %a, i8 %x
  %p = getelementptr inbounds i8, ptr %row, i64 %i
  %p.item = load i8, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  br label %loop
}

; A call may write anywhere.
define void @call(ptr %s) {
  ;; hoped-count %loop = %n if %n unchanged
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %n = load i64, ptr %s
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; A loop that plainly stores to its bound gets no such answer.
define void @overwritten(ptr %s, i64 %m) {
  ;; hoped-count %loop = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %n = load i64, ptr %s
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  store i64 %m, ptr %s
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; The pairs that a restrict would settle.
define void @arrays(ptr %a, ptr %b, ptr noalias %c, i32 %n) {
  ;; overlap %loop = %a/%b
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %p
  %q = getelementptr inbounds i32, ptr %b, i32 %i
  %q.item = load i32, ptr %q
  %r = getelementptr inbounds i32, ptr %c, i32 %i
  %r.item = load i32, ptr %r
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; The length is safe from the store, but the pointer to it is not.
define void @pointer_may_change(ptr %holder, ptr %out) {
  ;; hoped-count %loop = %n if %vector unchanged, %n unchanged
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %vector = load ptr, ptr %holder
  %n = load i64, ptr %vector
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr i8, ptr %out, i64 %i
  store i8 0, ptr %at
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}

; The address of the bound is invariant only if the byte does not wrap.
define void @address_may_wrap(ptr %table, i8 %from) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %low = trunc i64 %i to i8
  %byte = add i8 %low, %from
  %wide = zext i8 %byte to i64
  %start = sub i64 %wide, %i
  %at = getelementptr i64, ptr %table, i64 %start
  %n = load i64, ptr %at
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i64 %i, 1
  br label %loop
done:
  ret void
}
