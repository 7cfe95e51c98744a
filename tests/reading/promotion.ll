declare void @escape(ptr)

define i32 @counter(i32 %n) {
entry:
  %i = alloca i32
  %limit = alloca i32
  %scratch = alloca i32
  %weight = alloca double
  %i.0 = add i32 %n, 1
  store i32 %n, ptr %limit
  store i32 0, ptr %i
  store double 1.0, ptr %weight
  br label %loop
loop:
  %now = load i32, ptr %i
  %bound = load i32, ptr %limit
  store i32 %now, ptr %scratch
  %copy = load i32, ptr %scratch
  %next = add i32 %copy, 1
  store i32 %next, ptr %i
  %old = load double, ptr %weight
  %new = fadd double %old, %old
  store double %new, ptr %weight
  %more = icmp slt i32 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %now
dead:
  %stale = load i32, ptr %i
  %unused = add i32 %stale, 1
  br label %loop
}
; lacks: stack_slot
; lacks: access
; has: instruction %i.1 %loop 0 phi
; has: phi_input %i.1 %entry 0
; has: phi_input %i.1 %loop %next
; has: phi_input %i.1 %dead undef
; has: binary %next add %i.1 1
; has: compare %more slt %next %n
; has: instruction %weight.0 %loop 1 phi
; has: instruction %next %loop 2 add
; has: binary %unused add undef 1

define void @joins(i1 %c, i32 %a) {
entry:
  %same = alloca i32
  %early = alloca i32
  %late = alloca i32
  store i32 %a, ptr %same
  br i1 %c, label %then, label %join
then:
  %local = add i32 %a, 1
  store i32 %a, ptr %same
  store i32 %a, ptr %early
  store i32 %local, ptr %late
  br label %join
join:
  %x = load i32, ptr %same
  %y = load i32, ptr %early
  %z = load i32, ptr %late
  %xy = add i32 %x, %y
  %zz = add i32 %z, %z
  ret void
}
; has: binary %xy add %a %a
; has: binary %zz add %late.0 %late.0
; has: phi_input %late.0 %entry undef

define i32 @irreducible(i1 %c) {
entry:
  %0 = alloca i32
  store i32 1, ptr %0
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %0
  br label %right
right:
  %seen = load i32, ptr %0
  br i1 %c, label %left, label %exit
exit:
  ret i32 %seen
}
; has: phi_input %slot0.0 %entry 1
; has: phi_input %slot0.0 %left 2
; lacks: instruction _ %left _ phi

define i32 @through_markers_and_pointers() {
  %value = alloca i32
  %pointer = alloca i32*
  %bytes = bitcast i32* %value to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  store i32* %value, i32** %pointer
  %address = load i32*, i32** %pointer
  store i32 7, i32* %address
  %result = load i32, i32* %value
  ret i32 %result
}
; has: instruction _ _ 0 ret
; has: opaque_use _ 7

define void @staying(ptr %out) {
entry:
  %passed = alloca i32
  %stored = alloca i32
  %volatile = alloca i32
  %atomic = alloca i32
  %punned = alloca i32
  %cast = alloca i32
  call void @escape(ptr %passed)
  store ptr %stored, ptr %out
  store volatile i32 0, ptr %volatile
  store atomic i32 0, ptr %atomic unordered, align 4
  store i32 0, ptr %punned
  %low = load i8, ptr %punned
  %alias = bitcast ptr %cast to ptr
  call void @escape(ptr %alias)
  br label %later
later:
  %dynamic = alloca i32
  store i32 0, ptr %dynamic
  ret void
}
; has: stack_slot %passed
; has: stack_slot %stored
; has: stack_slot %volatile
; has: stack_slot %atomic
; has: stack_slot %punned
; has: stack_slot %cast
; has: stack_slot %dynamic
