; Counts of tests with != and ==.

declare void @work()

; 3 has the inverse 171 modulo 256.
define void @odd_step(i8 %n) {
  ;; count %loop = i8 (-85 * %n)
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}

; An even step misses an odd bound.
define void @even_step(i8 %n) {
  ;; count %loop = none
  ;; hoped-count %loop = (%n /u 2) if 2 divides %n
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 2
  br label %loop
done:
  ret void
}

; But not an even one.
define void @even_bound(i8 %m) {
  ;; count %loop = i8 (%m /u 2)
entry:
  %n = and i8 %m, -2
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 2
  br label %loop
done:
  ret void
}

; A pointer that may not wrap, and that nothing else stops, lands on the end.
define void @iterator(ptr %begin, ptr %end) {
  ;; count %loop = i64 (((-1 * (ptrtoint ptr %begin to i64)) + (ptrtoint ptr %end to i64)) /u 12)
entry:
  br label %loop
loop:
  %i = phi ptr [ %begin, %entry ], [ %next, %body ]
  %more = icmp ne ptr %i, %end
  br i1 %more, label %body, label %done
body:
  %next = getelementptr inbounds i8, ptr %i, i64 12
  br label %loop
done:
  ret void
}

; A call could end the program after the pointer has passed the end.
define void @iterator_with_call(ptr %begin, ptr %end) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi ptr [ %begin, %entry ], [ %next, %body ]
  %more = icmp ne ptr %i, %end
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = getelementptr inbounds i8, ptr %i, i64 12
  br label %loop
done:
  ret void
}

; A counter is equal to n at most once.
define void @while_equal(i8 %n) {
  ;; max %loop = 1
  ;; reason %loop = none
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp eq i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; Unless it stands still.
define void @while_equal_and_still(i8 %n, i8 %s) {
  ;; max %loop = none
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp eq i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, %s
  br label %loop
done:
  ret void
}

; The function returns, so an even step meets the bound.
define void @even_step_that_returns(i8 %n) willreturn {
  ;; count %loop = i8 (%n /u 2)
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 2
  br label %loop
done:
  ret void
}

; A loop that must end has a bound that its narrow counter reaches.
define void @narrow_counter_must_end(i32 %n) {
  ;; count %loop = i32 %n
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ne i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop, !llvm.loop !900
done:
  ret void
}

!900 = distinct !{!900, !901}
!901 = !{!"llvm.loop.mustprogress"}

; Otherwise it may never.
define void @narrow_counter_may_go_on(i32 %n) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp ne i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
