; The freedoms of IR that a person writes.
source_filename = "a;b{.c"
module asm "}"
$any = comdat any
@text = private constant [3 x i8] c"};\22", comdat($any), align 1
@0 = global { i32, ptr } { i32 1, ptr getelementptr (i8, ptr @text, i64 1) }

define i32 @numbering(i32, i32 %named, i32) {
  add i32 %0, %1   mul i32 %3,
    /* a } comment */ 2
  br label %9
9:
  sub i32 %4, %named
  ret i32 %10
  unreachable
}
; has: argument %1 2
; has: block %2 %2
; has: binary %3 add %0 %1
; has: binary %4 mul %3 2
; has: instruction %10 %9 0 sub
; has: opaque_use %9:1 %10
; has: dead_end %11

define void @"spel\6Cing"(i8 %"plain", i8 %a$b, i8 %"1", i8 %"tab\09\5Cé") {
"two words":
  %x = add i8 %plain, %"a$b"
  br label %"1st"
1st:
  ret void
}
; has: function @spelling
; has: binary %x add %plain %"a$b"
; has: argument %"1" 2
; has: argument %"tab\09\\\C3\A9" 3
; has: edge %"two words" %"1st"

define void @literals(i8 %a, i128 %wide, i129 %wider, ptr %p) {
  %negative = add i8 %a, -1
  %unsigned = add i8 %a, u0x1F
  %signed = add i8 %a, s0x0F
  %zero = add i8 %a, zeroinitializer
  %full = add i128 %wide, -1
  %beyond = add i129 %wider, 1
  %null = icmp eq ptr %p, null
  %poison = add i8 %a, poison
  %float = fadd fast double 1.5e-3, 0x3FF0000000000000
  ret void
}
; has: binary %negative add %a 255
; has: binary %unsigned add %a 31
; has: binary %signed add %a 255
; has: binary %zero add %a 0
; has: binary %full add %wide 340282366920938463463374607431768211455
; lacks: integer %wider
; lacks: binary %beyond
; has: compare %null eq %p 0
; has: binary %poison add %a undef

define i32 @typed_pointers(%later* %p, i32 (i8*, ...)* %f, i8 addrspace(2)* %far) {
entry:
  %field = getelementptr %later, %later* %p, i32 0, i32 1
  %bytes = bitcast i32* %field to i8*
  %result = tail call i32 (i8*, ...) %f(i8* %bytes, i32 1)
  ret i32 %result
}
; has: gep %field %p 4
; has: unary %bytes copy %field
; has: pointer %far 64 2
; has: call %result ""
; has: opaque_use %result %f
; has: call_argument %result 1 1

%later = type { i8, i32, %later* }
