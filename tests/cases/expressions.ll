; Canonical forms of values.

declare i32 @llvm.abs.i32(i32, i1)

; Equal polynomials have one form.
define void @polynomials(i32 %a, i32 %b, i32 %c) {
  ;; scev %left = (%a * (%b + %c))
  ;; scev %zero = 0
entry:
  %ab = mul i32 %a, %b
  %ac = mul i32 %c, %a
  %left = add i32 %ab, %ac
  %sum = add i32 %b, %c
  %right = mul i32 %sum, %a
  %zero = sub i32 %left, %right
  ret void
}

; An extension goes through a flag of its own sign, and no other.
define void @extensions(i32 %a) {
  ;; scev %through = (1 + (sext i32 %a to i64))
  ;; scev %stopped = (zext i32 (1 + %a) to i64)
entry:
  %sum = add nsw i32 %a, 1
  %through = sext i32 %sum to i64
  %stopped = zext i32 %sum to i64
  ret void
}

; A range stands in for a flag.
define void @proved_flag(i8 %a) {
  ;; scev %wide = (1 + (zext i8 %a to i64))
entry:
  %small = zext i8 %a to i32
  %sum = add i32 %small, 1
  %wide = sext i32 %sum to i64
  ret void
}

; Arithmetic in disguise.
define void @disguises(i32 %a) {
  ;; scev %odd = (1 + (4 * %a))
  ;; scev %not = (-1 + (-1 * %a))
  ;; scev %low = (zext i3 (trunc i32 %a to i3) to i32)
  ;; scev %half = (%a /u 2)
  ;; scev %rest = (%a + (-7 * (%a /u 7)))
entry:
  %four = shl i32 %a, 2
  %odd = or i32 %four, 1
  %not = xor i32 %a, -1
  %low = and i32 %a, 7
  %half = lshr i32 %a, 1
  %rest = urem i32 %a, 7
  ret void
}

; Minima and maxima from selects.
define void @extremes(i32 %a, i32 %b) {
  ;; scev %least = (%a smin %b)
  ;; scev %other = %other
  ;; scev %size = ((-1 * %a) smax %a)
entry:
  %less = icmp slt i32 %a, %b
  %least = select i1 %less, i32 %a, i32 %b
  %other = select i1 %less, i32 %a, i32 7
  %size = call i32 @llvm.abs.i32(i32 %a, i1 false)
  ret void
}

; Two uses of undef need not agree, and freeze may change poison.
define void @undefined(i32 %a, i32 noundef %b) {
  ;; scev %gap = %gap
  ;; scev %frozen = %frozen
  ;; scev %same = %b
entry:
  %gap = sub i32 undef, undef
  %frozen = freeze i32 %a
  %same = freeze i32 %b
  ret void
}

; A pointer difference.
define void @difference(ptr %p, i64 %n) {
  ;; scev %bytes = (8 * %n)
entry:
  %q = getelementptr double, ptr %p, i64 %n
  %high = ptrtoint ptr %q to i64
  %low = ptrtoint ptr %p to i64
  %bytes = sub i64 %high, %low
  ret void
}

; A sum of counters, a phi that trails one, and their values after the loop.
define void @recurrences(i32 %n) {
  ;; scev %sum = {0,+,0,+,1}<%loop>
  ;; scev %before = {-1,+,1}<%loop>
  ;; scev %late = %late
  ;; scev %last = (1 + %n)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more.sum, %loop ]
  %before = phi i32 [ -1, %entry ], [ %i, %loop ]
  %late = phi i32 [ 5, %entry ], [ %i, %loop ]
  %next = add i32 %i, 1
  %more.sum = add i32 %sum, %i
  %more = icmp ne i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  %last = phi i32 [ %next, %loop ]
  ret void
}

; The choices that are a maximum or a magnitude, and their twins that are not.
define void @maxima(i32 %a, i32 %b) {
  ;; scev %greater = (%a smax %b)
  ;; scev %other = %other
  ;; scev %magnitude = ((-1 * %a) smax %a)
  ;; scev %unsigned = %unsigned
  ;; scev %at_least_one = (1 umax %a)
  ;; scev %two_for_zero = %two_for_zero
  %less = icmp slt i32 %a, %b
  %greater = select i1 %less, i32 %b, i32 %a
  %other = select i1 %less, i32 %b, i32 7
  %negative = icmp slt i32 %a, 0
  %minus = sub i32 0, %a
  %magnitude = select i1 %negative, i32 %minus, i32 %a
  %small = icmp ult i32 %a, 9
  %unsigned = select i1 %small, i32 %minus, i32 %a
  %zero = icmp eq i32 %a, 0
  %at_least_one = select i1 %zero, i32 1, i32 %a
  %two_for_zero = select i1 %zero, i32 2, i32 %a
  ret void
}

declare i8 @llvm.smin.i8(i8, i8)

; An extension passes a minimum of its own sign, and a sign extension passes a complement.
define void @extended_operations(i8 %a, i8 %b) {
  ;; scev %signed = ((sext i8 %b to i32) smin (sext i8 %a to i32))
  ;; scev %unsigned = (zext i8 (%b smin %a) to i32)
  ;; scev %flipped = (-1 + (-1 * (sext i8 %a to i32)))
  %least = call i8 @llvm.smin.i8(i8 %a, i8 %b)
  %signed = sext i8 %least to i32
  %unsigned = zext i8 %least to i32
  %not = xor i8 %a, -1
  %flipped = sext i8 %not to i32
  ret void
}

; Bits, comparisons and choices have forms in a loop only if they are invariant.
define void @invariant_operations(i32 %a, i32 %b, i1 %c) {
  ;; scev %both = (%a and %b)
  ;; scev %tangle = %tangle
  ;; scev %same = (-1 + (trunc i32 (1 umin %a) to i1))
  ;; scev %more = %more
  ;; scev %chosen = ((%a * (zext i1 %c to i32)) + %b + (-1 * %b * (zext i1 %c to i32)))
  ;; scev %moving = %moving
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, 9
  br i1 %more, label %body, label %done
body:
  %both = and i32 %a, %b
  %tangle = and i32 %a, %i
  %same = icmp eq i32 %a, 0
  %chosen = select i1 %c, i32 %a, i32 %b
  %moving = select i1 %c, i32 %a, i32 %i
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

; A counter that is kept as a byte in a wider phi.
define void @byte_in_an_int(i1 %more) {
  ;; scev %i = (zext i8 {0,+,1}<%loop> to i32)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  br i1 %more, label %body, label %done
body:
  %low = trunc i32 %i to i8
  %sum = add i8 %low, 1
  %next = zext i8 %sum to i32
  br label %loop
done:
  ret void
}

; Its start must fit in the byte too.
define void @start_beyond_the_byte(i1 %more) {
  ;; scev %i = %i
entry:
  br label %loop
loop:
  %i = phi i32 [ 300, %entry ], [ %next, %body ]
  br i1 %more, label %body, label %done
body:
  %low = trunc i32 %i to i8
  %sum = add i8 %low, 1
  %next = zext i8 %sum to i32
  br label %loop
done:
  ret void
}
