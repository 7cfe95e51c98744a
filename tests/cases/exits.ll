; Loops with several tests, switches, and tests without a formula.

declare i1 @ask()
declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)

; Two bounds.
define void @conjunction(i32 %n, i32 %m) {
  ;; count %loop = i32 (%n umin %m)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  %b = icmp ult i32 %i, %m
  %both = and i1 %a, %b
  br i1 %both, label %loop, label %done
done:
  ret void
}

; The same, written with a select.
define void @short_circuit(i32 %n, i32 %m) {
  ;; count %loop = i32 (%n umin %m)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  %b = icmp ult i32 %i, %m
  %both = select i1 %a, i1 %b, i1 false
  br i1 %both, label %loop, label %done
done:
  ret void
}

; Either bound keeps the loop going.
define void @disjunction(i32 %n) {
  ;; bound %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  %b = call i1 @ask()
  %both = or i1 %a, %b
  br i1 %both, label %loop, label %done
done:
  ret void
}

; An early exit leaves a bound.
define void @early_exit(i32 %n) {
  ;; count %loop = none
  ;; bound %loop = i32 %n
  ;; reason %loop = call %b
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  %b = call i1 @ask()
  %both = and i1 %a, %b
  br i1 %both, label %loop, label %done
done:
  ret void
}

; An invariant condition lets the loop run, or not at all.
define void @gate(i32 %n, i1 %b) {
  ;; count %loop = i32 (%n * (zext i1 %b to i32))
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  %both = and i1 %a, %b
  br i1 %both, label %loop, label %done
done:
  ret void
}

; A bounds check that the loop's own test implies.
define void @implied_check(i32 %n, i32 %length) {
  ;; count %loop = i32 %n
entry:
  %fits = icmp ule i32 %n, %length
  br i1 %fits, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %check, label %done
check:
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; A test that some iterations skip counts nothing.
define void @skipped_test(i32 %n, i1 %c) {
  ;; bound %loop = none
  ;; reason %loop = conditional_exit %more
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  br i1 %c, label %check, label %body
check:
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; A switch with two cases that leave.
define void @leaving_cases() {
  ;; count %loop = i32 7
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  switch i32 %i, label %loop [ i32 9, label %done i32 7, label %done ]
done:
  ret void
}

; Shifting right runs out of bits.
define void @shift(i16 %x) {
  ;; max %loop = 16
  ;; reason %loop = nonlinear %i
entry:
  br label %loop
loop:
  %i = phi i16 [ %x, %entry ], [ %next, %body ]
  %more = icmp ne i16 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = lshr i16 %i, 1
  br label %loop
done:
  ret void
}

; A negative number keeps them.
define void @signed_shift(i16 %x) {
  ;; max %loop = none
entry:
  br label %loop
loop:
  %i = phi i16 [ %x, %entry ], [ %next, %body ]
  %more = icmp ne i16 %i, 0
  br i1 %more, label %body, label %done
body:
  %next = ashr i16 %i, 1
  br label %loop
done:
  ret void
}

; 1, 3, 9, 27, 81: by evaluation.
define void @powers() {
  ;; count %loop = i32 4
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 50
  br i1 %more, label %body, label %done
body:
  %next = mul i32 %i, 3
  br label %loop
done:
  ret void
}

; An overflow check as the only test.
define void @checked_add() {
  ;; count %loop = i8 25
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %i, i8 10)
  %next = extractvalue { i8, i1 } %sum, 0
  %over = extractvalue { i8, i1 } %sum, 1
  br i1 %over, label %done, label %loop
done:
  ret void
}

; A list.
define void @linked(ptr %head) {
  ;; reason %loop = linked_structure %next
entry:
  br label %loop
loop:
  %i = phi ptr [ %head, %entry ], [ %next, %body ]
  %more = icmp ne ptr %i, null
  br i1 %more, label %body, label %done
body:
  %next = load ptr, ptr %i
  br label %loop
done:
  ret void
}

; A counter that advances only sometimes.
define void @sometimes(i32 %n, ptr %p) {
  ;; reason %loop = conditional_step %next
  ;; signed %i = 0..2147483647
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %c = load volatile i1, ptr %p
  %up = add nsw i32 %i, 1
  %next = select i1 %c, i32 %up, i32 %i
  br label %loop
done:
  ret void
}

; No way out.
define void @endless() {
  ;; reason %loop = may_not_end
  ;; max %loop = none
entry:
  br label %loop
loop:
  br label %loop
}

; Three bounds, as an unoptimised `&&` joins them.
define void @three_bounds(i32 %n, i32 %m, i32 %k) {
  ;; count %loop = i32 ((%n umin %k) umin %m)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  br i1 %a, label %second, label %join
second:
  %b = icmp uge i32 %i, %m
  br i1 %b, label %join, label %third
third:
  %c = icmp ult i32 %i, %k
  br label %join
join:
  %all = phi i1 [ false, %loop ], [ false, %second ], [ %c, %third ]
  br i1 %all, label %loop, label %done
done:
  ret void
}

; Here the second test keeps the loop going.
define void @mixed_short_circuit(i32 %n, i32 %m, i32 %k) {
  ;; count %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %next = add i32 %i, 1
  %a = icmp ult i32 %i, %n
  br i1 %a, label %second, label %join
second:
  %b = icmp uge i32 %i, %m
  br i1 %b, label %join, label %third
third:
  %c = icmp ult i32 %i, %k
  br label %join
join:
  %all = phi i1 [ false, %loop ], [ true, %second ], [ %c, %third ]
  br i1 %all, label %loop, label %done
done:
  ret void
}

; A test of invariants in a loop that must end fails the first time.
define void @invariant_and_returns(i32 %n) willreturn {
  ;; count %loop = i32 0
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp eq i32 %n, 5
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; The first test fails at once, so the second one needs no count.
define void @never_goes_round(i32 %n, ptr %p) {
  ;; count %loop = i32 0
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %latch ]
  %data = load volatile i1, ptr %p
  br i1 %data, label %latch, label %done
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A switch on an invariant leaves at once, or never.
define void @invariant_switch(i8 %mode) {
  ;; max %loop = 9
  ;; reason %loop = none
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  switch i8 %mode, label %done [ i8 1, label %latch
                                 i8 4, label %latch ]
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A square is no line.
define void @square_of_counter(i32 %n) {
  ;; reason %loop = nonlinear %more
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %square = mul i32 %i, %i
  %more = icmp slt i32 %square, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}
