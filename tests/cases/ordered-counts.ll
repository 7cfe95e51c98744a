; Counts of tests with <, <=, > and >=. Each proof has a twin in which its condition fails.

declare void @work()

; for (i = 0; i < n; i++)
define void @unit_step(i32 %n) {
  ;; count %loop = i32 (0 smax %n)
  ;; max %loop = 2147483647
  ;; signed %i = 0..2147483647
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; The guard of a rotated loop takes the maximum away.
define void @guarded(i32 %n) {
  ;; count %loop = i32 (-1 + %n)
entry:
  %guard = icmp sgt i32 %n, 0
  br i1 %guard, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Without the guard, the body runs once anyway.
define void @unguarded(i32 %n) {
  ;; count %loop = i32 (-1 + (1 smax %n))
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The flag rules out a jump over the bound.
define void @flagged_step(i32 %n) {
  ;; count %loop = i32 ((2 + (0 smax %n)) /u 3)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add nsw i32 %i, 3
  br label %loop
done:
  ret void
}

; Without it, the counter may step over a large n.
define void @wrapping_step(i32 %n) {
  ;; count %loop = none
  ;; max %loop = none
  ;; reason %loop = may_wrap %more
  ;; hoped-count %loop = ((2 + (0 smax %n)) /u 3) if {0,+,3}<%loop> stays Signed
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add i32 %i, 3
  br label %loop
done:
  ret void
}

; A small bound leaves room for the last step.
define void @room(i8 %small) {
  ;; count %loop = i32 ((2 + (zext i8 %small to i32)) /u 3)
  ;; max %loop = 85
entry:
  %n = zext i8 %small to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 3
  br label %loop
done:
  ret void
}

; A step of 4 that wraps meets the same numbers again, which a loop that must end may not do.
define void @power_of_two(i8 %n) mustprogress {
  ;; max %loop = 64
  ;; reason %loop = none
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 4
  br label %loop
done:
  ret void
}

; A step of 3 meets new ones, and may end later.
define void @not_a_power_of_two(i8 %n) mustprogress {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %loop
done:
  ret void
}

; A call counts as progress.
define void @progress_by_call(i8 %n) mustprogress {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add i8 %i, 4
  br label %loop
done:
  ret void
}

; for (i = 1; i <= n; i++)
define void @inclusive(i32 %n) {
  ;; count %loop = i32 (0 smax %n)
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp sle i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

; An unsigned i is <= the greatest n for ever.
define void @inclusive_unsigned(i32 %n) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp ule i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; for (i = n; i > 0; i -= 2)
define void @downward(i32 %n) {
  ;; count %loop = i32 ((1 + (0 smax %n)) /u 2)
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %more = icmp sgt i32 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, -2
  br label %loop
done:
  ret void
}

; A step that may be 0 gives only a conditional count.
define void @symbolic_step(i8 %n, i8 %s) {
  ;; count %loop = none
  ;; hoped-count %loop = ((-1 + %s + (0 smax %n)) /u %s) if %s positive
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i8 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @work()
  %next = add nsw i8 %i, %s
  br label %loop
done:
  ret void
}

; The two ends of an array, moving towards each other.
define void @both_sides(i32 %n) {
  ;; count %loop = i32 ((1 + (0 smax %n)) /u 2)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %up, %body ]
  %j = phi i32 [ %n, %entry ], [ %down, %body ]
  %more = icmp slt i32 %i, %j
  br i1 %more, label %body, label %done
body:
  %up = add i32 %i, 1
  %down = add i32 %j, -1
  br label %loop
done:
  ret void
}

; A bound that changes still has a range.
define void @moving_goal(ptr %p) {
  ;; count %loop = none
  ;; max %loop = 255
  ;; reason %loop = loaded_data %byte
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %q = getelementptr i8, ptr %p, i32 %i
  %byte = load i8, ptr %q
  %n = zext i8 %byte to i32
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; A narrow counter, compared after its promotion.
define void @promoted(i8 %m) {
  ;; count %loop = i32 (zext i8 %m to i32)
entry:
  %n = zext i8 %m to i32
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp slt i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; It never reaches a bound above 255.
define void @promoted_too_narrow(i32 %n) {
  ;; count %loop = none
  ;; reason %loop = may_wrap %wide
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %more = icmp slt i32 %wide, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}

; The header runs 12 * n times.
define void @multiple(i16 %n) {
  ;; multiple %loop = 12
entry:
  %wide = zext i16 %n to i32
  %end = mul i32 %wide, 12
  %guard = icmp ne i16 %n, 0
  br i1 %guard, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The step is in its range, so rounding up cannot overflow.
define void @defined_step(i8 %n, i8 noundef range(i8 1, 8) %step) {
  ;; count %loop = i8 ((-1 + %step + (%n /u 2)) /u %step)
entry:
  %bound = lshr i8 %n, 1
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, %step
  %stays = icmp ult i8 %i, %bound
  br i1 %stays, label %loop, label %done
done:
  ret void
}

; A loop that makes no step may have a poison one, and its count must be 0 whatever bits that has.
define void @step_may_be_poison(i8 %n, i8 range(i8 1, 8) %step) {
  ;; count %loop = i8 ((((-1 * (1 umin (%n /u 2))) + (%n /u 2)) /u %step) + (1 umin (%n /u 2)))
entry:
  %bound = lshr i8 %n, 1
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, %step
  %stays = icmp ult i8 %i, %bound
  br i1 %stays, label %loop, label %done
done:
  ret void
}

; x > 0 is x != 0, which a step of 3 reaches after some wraps.
define void @above_the_least(i8 %n) {
  ;; count %loop = i8 (-85 * %n)
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %body ]
  %more = icmp ugt i8 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, -3
  br label %loop
done:
  ret void
}

; An inclusive bound of a loop that must end is not the greatest number.
define void @inclusive_and_returns(i8 %n) willreturn {
  ;; count %loop = i8 (1 + %n)
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ule i8 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %loop
done:
  ret void
}
