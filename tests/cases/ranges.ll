; Ranges and known bits.

declare void @llvm.assume(i1)
declare void @work()

; A product with a negative coefficient.
define void @signs(i8 %a) {
  ;; signed %down = -765..0
  ;; low-zeros %even = 2
entry:
  %wide = zext i8 %a to i32
  %down = mul i32 %wide, -3
  %even = mul i32 %wide, 12
  ret void
}

; A guard holds on its own side only.
define void @guards(i32 %a) {
  ;; unsigned %inside = 1..10
  ;; unsigned %after = 0..4294967295
entry:
  %small = icmp ult i32 %a, 10
  br i1 %small, label %then, label %done
then:
  %inside = add i32 %a, 1
  br label %done
done:
  %after = add i32 %a, 1
  ret void
}

; An assumption holds before it is reached.
define void @assumed(i32 %a) {
  ;; unsigned %sum = 1..10
entry:
  %sum = add i32 %a, 1
  %small = icmp ult i32 %a, 10
  call void @llvm.assume(i1 %small)
  ret void
}

; Unless it may never be reached.
define void @assumed_too_late(i32 %a) {
  ;; unsigned %sum = 0..4294967295
entry:
  %sum = add i32 %a, 1
  call void @work()
  %small = icmp ult i32 %a, 10
  call void @llvm.assume(i1 %small)
  ret void
}

; Attributes and metadata.
define void @declared(i32 range(i32 2, 5) %a, ptr %p) {
  ;; signed %sum = 2..13
entry:
  %x = load i32, ptr %p, !range !0
  %sum = add i32 %a, %x
  ret void
}

; A second counter is bounded by the first one's count.
define void @swept() {
  ;; unsigned %j = 100..140
  ;; low-zeros %j = 2
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %j = phi i32 [ 100, %entry ], [ %further, %body ]
  %more = icmp ult i32 %i, 10
  br i1 %more, label %body, label %done
body:
  %further = add i32 %j, 4
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

!0 = !{i32 0, i32 10}

; The flags of a cast say what its operand is.
define void @flags_of_casts(i32 %x, i8 %b) {
  ;; unsigned %nonnegative = 0..2147483647
  ;; unsigned %any = 0..4294967295
  ;; unsigned %fits = 0..3
  ;; unsigned %cut = 0..255
  ;; scev %back = (zext i8 %b to i32)
  ;; scev %lost = (sext i8 %b to i32)
  %nonnegative = zext nneg i32 %x to i64
  %any = zext i32 %x to i64
  %high = lshr i32 %x, 22
  %scaled = udiv i32 %high, 256
  %fits = trunc nuw i32 %scaled to i8
  %cut = trunc i32 %x to i8
  %wide = zext i8 %b to i32
  %short = trunc i32 %wide to i16
  %back = sext i16 %short to i32
  %byte = trunc i32 %wide to i8
  %lost = sext i8 %byte to i32
  ret void
}
