; Strength reduction. The target is x86-64 unless a question names another.

@table = global [64 x i64] zeroinitializer

declare void @take(ptr)
declare void @keep(...)
declare i64 @llvm.vscale.i64()

; Two arrays share a counter that runs up to 0. Without scaled indices each gets a pointer.
define void @copy(ptr %a, ptr %b, i64 %n) {
  ;; groups %loop = address {%b,+,4} | address {%a,+,4} | zero_test {-%n,+,1}
  ;; reduction %loop = reduced
  ;; formulae %loop = reg(%b + 4*%n) + 4*reg({-%n,+,1}) | reg(%a + 4*%n) + 4*reg({-%n,+,1}) | reg({-%n,+,1}) == 0
  ;; formulae %loop aarch64 = reg(%b + 4*%n) + 4*reg({-%n,+,1}) | reg(%a + 4*%n) + 4*reg({-%n,+,1}) | reg({-%n,+,1}) == 0
  ;; formulae %loop riscv64 = reg({%b,+,4}) | reg({%a,+,4}) | reg({%b,+,4}) == reg(%b + 4*%n)
  ;; made %loop scale = reg(%b) + 4*reg({0,+,1}) | reg(%a) + 4*reg({0,+,1})
  ;; made %loop scale riscv64 = none
  ;; made %loop shared_recurrence = reg(%b + 4*%n) + 4*reg({-%n,+,1}) | reg(%a + 4*%n) + 4*reg({-%n,+,1}) | reg({%a,+,4}) == reg(%a + 4*%n)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %q
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The counter is needed as a value, so nothing is saved.
define void @iota(ptr %a, i64 %n) {
  ;; groups %loop = value {0,+,1} | address {%a,+,8} | zero_test {-%n,+,1}
  ;; reduction %loop = kept
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A product with an invariant becomes a recurrence.
define void @strided(ptr %a, i64 %n, i64 %s) {
  ;; groups %loop = address {%a,+,4*%s} | zero_test {-%n,+,1}
  ;; reduction %loop = reduced
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = mul i64 %i, %s
  %p = getelementptr inbounds i32, ptr %a, i64 %x
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A product of two recurrences is no line, so its operands are the uses.
define void @squares(ptr %a, i64 %n) {
  ;; groups %loop = value {0,+,1} | zero_test {-%n,+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = mul i64 %i, %i
  %p = getelementptr inbounds i32, ptr %a, i64 %x
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Neighbours are one group, unless the target's offsets cannot span them.
define void @neighbours(ptr %a, i64 %n) {
  ;; groups %loop = address {%a,+,4} + [0, 4000] | zero_test {-%n,+,1}
  ;; groups %loop riscv64 = address {%a,+,4} + [0, 4] | address {%a + 4000,+,4} | zero_test {-%n,+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %j = add i64 %i, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %q
  %k = add i64 %i, 1000
  %r = getelementptr inbounds i32, ptr %a, i64 %k
  store i32 0, ptr %r
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An address and a value that are a constant apart use one register.
define void @apart(ptr %a, i64 %n) {
  ;; formulae %loop = reg({%a + 5,+,1}) - 5 | reg({%a + 5,+,1}) | reg({-%n,+,1}) == 0
  ;; made %loop cross_use_offset = reg({%a + 5,+,1}) - 5 | reg(5) + reg({%a,+,1})
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %q = getelementptr i8, ptr %p, i64 5
  call void @take(ptr %q)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A constant that is too large for an address can still go into an add.
define void @unfolded(ptr %a, i64 %n) {
  ;; made %loop unfolded_offset aarch64 = reg({%a,+,1}) + add(-1000)
  ;; made %loop unfolded_offset = none
  ;; made %loop constant_offset = reg({%a,+,1}) - 1000
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, -1000
  %p = getelementptr inbounds i8, ptr %a, i64 %j
  store i8 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The invariants of a sum may get registers of their own.
define void @sums(ptr %a, i64 %n, i64 %x, i64 %y) {
  ;; groups %loop = address {%a + %x + %y,+,1} | zero_test {-%n,+,1}
  ;; made %loop reassociation = reg(%a) + reg({%x + %y,+,1}) | reg({0,+,1}) == reg(%n)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, %x
  %k = add i64 %j, %y
  %p = getelementptr inbounds i8, ptr %a, i64 %k
  store i8 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A global is a displacement only in code that is not position-independent.
define void @global(i64 %n) {
  ;; made %loop global_offset x86-64-static = @table + reg({0,+,8})
  ;; made %loop global_offset = none
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i64, ptr @table, i64 %i
  store i64 %i, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A narrow counter is the low half of a wide one.
define void @truncated(ptr %a, i64 %n) {
  ;; reduction %loop = reduced
  ;; formulae %loop = trunc reg({0,+,1}) | reg(%a) + 4*reg({0,+,1}) | reg({0,+,1}) == reg(%n)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %j, ptr %p
  %j.next = add i32 %j, 1
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The flag lets the extension through, and the test is widened with it.
define void @widened(ptr %a, i32 %n) {
  ;; groups %loop = address {%a,+,4} | zero_test {-%n,+,1}
  ;; formulae %loop = reg(%a + 4*zext(%n - 1)) + 4*reg({-zext(%n - 1) - 1,+,1}) + 4 | reg({-zext(%n - 1) - 1,+,1}) == 0
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = sext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %x
  store i32 0, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; This counter may wrap, so its extension is no line.
define void @may_wrap(ptr %a, i32 %n, i32 %m) {
  ;; groups %loop = value {%m,+,1} | zero_test {%m - %n,+,1}
entry:
  br label %loop
loop:
  %i = phi i32 [ %m, %entry ], [ %next, %loop ]
  %x = sext i32 %i to i64
  %p = getelementptr inbounds i32, ptr %a, i64 %x
  store i32 0, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The accesses stay in one object, which bounds the count, so the test may be multiplied by 40.
define void @scaled_test(ptr %a, i64 %n) {
  ;; formulae %loop riscv64 = reg({%a,+,40}) | reg({%a,+,40}) == reg(%a + 40*%n)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [40 x i8], ptr %a, i64 %i
  store i8 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The other exit may be the one that ends the loop, so 40 * n may overflow.
define void @scaled_test_with_other_exit(ptr %a, i64 %n) {
  ;; formulae %loop riscv64 = reg({%a,+,40}) | reg({-%n,+,1}) == 0
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds [40 x i8], ptr %a, i64 %i
  store i8 0, ptr %p
  %x = load i1, ptr %a
  br i1 %x, label %done, label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; So may a call that never returns.
define void @scaled_test_with_call(ptr %a, i64 %n) {
  ;; formulae %loop riscv64 = reg({%a,+,40}) | reg({-%n,+,1}) == 0
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [40 x i8], ptr %a, i64 %i
  store i8 0, ptr %p
  call void @take(ptr null)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A count that fits in 32 bits has room for the factor, whatever ends the loop.
define void @scaled_test_in_range(ptr %a, i32 %m) {
  ;; formulae %loop riscv64 = reg({%a,+,40}) | reg({%a,+,40}) == reg(%a + 40*zext(%m) + 40)
entry:
  %less = zext i32 %m to i64
  %n = add i64 %less, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [40 x i8], ptr %a, i64 %i
  store i8 0, ptr %p
  call void @take(ptr null)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An odd factor has an inverse, so it needs no room.
define void @odd_factor(ptr %a, i64 %n) {
  ;; formulae %loop riscv64 = reg({%a,+,3}) | reg({%a,+,3}) == reg(%a + 3*%n)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [3 x i8], ptr %a, i64 %i
  store i8 0, ptr %p
  call void @take(ptr null)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; After its guard the counter lands on the bound.
define void @guarded(ptr %a, i64 %n) {
  ;; groups %loop = address {%a,+,4} | zero_test {-%n,+,1}
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Without one, the first test may fail with the counter beyond the bound.
define void @unguarded(ptr %a, i64 %n) {
  ;; groups %loop = address {%a,+,4} | zero_test {-smax(1, %n),+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A step of 3 may jump over the bound, so the comparison stays ordered.
define void @jumps_over(ptr %a, i64 %n) {
  ;; groups %loop = address {%a,+,12} | value {0,+,3}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add nsw i64 %i, 3
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; `<= n` has no `n + 1` to stop at if n is the greatest number.
define void @inclusive(ptr %a, i64 %n) {
  ;; groups %loop = address {%a,+,4} | value {0,+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = icmp ule i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A comparison that some iterations skip could miss its bound.
define void @skipped_test(ptr %a, i64 %n, i64 %m) {
  ;; groups %loop = address {%a,+,4} | value {0,+,1} | zero_test {-%n,+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %x = load i1, ptr %a
  br i1 %x, label %test, label %latch
test:
  %within = icmp slt i64 %i, %m
  br i1 %within, label %latch, label %done
latch:
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A division by a constant can move out of the loop.
define void @safe_division(ptr %a, i64 %n, i64 %x) {
  ;; groups %loop = address {%a + 4*sdiv(%x, 7),+,4} | zero_test {-%n,+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %d = sdiv i64 %x, 7
  %j = add i64 %i, %d
  %p = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; One that may trap stays where it is.
define void @unsafe_divisions(ptr %a, i64 %n, i64 %x, i64 %y) {
  ;; groups %loop = value {0,+,1} | zero_test {-%n,+,1}
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %d = udiv i64 %x, %y
  %j = add i64 %i, %d
  %p = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 0, ptr %p
  %e = sdiv i64 %x, -1
  %k = add i64 %i, %e
  %q = getelementptr inbounds i32, ptr %a, i64 %k
  store i32 0, ptr %q
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The address has the bits of %b + i, but it may only touch the object of %a.
define void @provenance(ptr %a, ptr %b, i64 %n) {
  ;; groups %loop = address {%a + %gap,+,1} | zero_test {-%n,+,1}
entry:
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, %gap
  %p = getelementptr i8, ptr %a, i64 %j
  store i8 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A use after the loop reads the registers after their last increment.
define i64 @after(ptr %a, i64 %n) {
  ;; groups %loop = address {%a,+,4} | zero_test {-%n,+,1} | value {-1,+,1}
  ;; formulae %loop = reg(%a + 4*%n) + 4*reg({-%n,+,1}) | reg({-%n,+,1}) == 0 | reg(%n) + reg({-%n,+,1}) - 1
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 %i
}

; Scalable vectors are a scalable offset apart.
define void @scalable(ptr %a, i64 %n) {
  ;; groups %loop aarch64 = address {%a,+,32*vscale} + [0, 16*vscale] | address {%a + 4,+,32*vscale} | zero_test {-%n,+,8*vscale}
  ;; formulae %loop aarch64 = reg({%a,+,32*vscale}) | reg({%a,+,32*vscale}) + 4 | reg({-%n,+,8*vscale}) == 0
entry:
  %vscale = call i64 @llvm.vscale.i64()
  %step = shl i64 %vscale, 3
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  %q = getelementptr <vscale x 4 x i32>, ptr %p, i64 1
  store <vscale x 4 x i32> zeroinitializer, ptr %q
  %r = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %r
  %next = add i64 %i, %step
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @two_latches(ptr %a, i1 %c) {
  ;; reduction %loop = several_latches
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ], [ %next, %other ]
  %next = add i64 %i, 1
  store i64 %i, ptr %a
  br i1 %c, label %loop, label %other
other:
  br label %loop
}

define void @list(ptr %a) {
  ;; reduction %loop = no_uses
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %p
  br label %loop
}

define void @computed_entry(ptr %a, ptr %to) {
  ;; reduction %loop = no_preheader
entry:
  indirectbr ptr %to, [label %loop]
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  store i64 %i, ptr %a
  br label %loop
}

define void @in_slot() {
  ;; reduction %loop = stack_slots
entry:
  %slot = alloca i64
  store i64 0, ptr %slot
  br label %loop
loop:
  %i = load i64, ptr %slot
  %next = add i64 %i, 1
  store i64 %next, ptr %slot
  br label %loop
}

; A second recurrence saves a little.
define void @roomy(ptr %a, i64 %n, i64 %x0) {
  ;; reduction %loop = reduced
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [3 x i64], ptr %a, i64 %i
  store i64 %i, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void (...) @keep(i64 %x0)
  ret void
}

; That is not worth a register where they are all taken.
define void @crowded(ptr %a, i64 %n, i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, i64 %x12, i64 %x13, i64 %x14, i64 %x15) {
  ;; reduction %loop = kept
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [3 x i64], ptr %a, i64 %i
  store i64 %i, ptr %p
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  call void (...) @keep(i64 %x0, i64 %x1, i64 %x2, i64 %x3, i64 %x4, i64 %x5, i64 %x6, i64 %x7, i64 %x8, i64 %x9, i64 %x10, i64 %x11, i64 %x12, i64 %x13, i64 %x14, i64 %x15)
  ret void
}

; A value that is also used after the loop is still paid for in each iteration.
define i64 @used_twice(ptr %a, i64 %n, i64 %s) {
  ;; formulae %loop = reg(%a + 8*%n) + 8*reg({-%n,+,1}) | reg({-5,+,5}) | reg({-%n,+,1}) == 0
entry:
  br label %loop
done:
  %last = phi i64 [ %y, %loop ]
  ret i64 %last
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = phi i64 [ 7, %entry ], [ %y, %loop ]
  %p = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %x, ptr %p
  %y = mul i64 %i, 5
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
}
