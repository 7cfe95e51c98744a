; What a later LLVM might write.
%type = type { i32 }
@loose = floaty global i32 0
; warns: unknown attribute `floaty`
declare shiny(3) void @callee(ptr sparkly) gleaming
; warns: unknown attribute `shiny`
; warns: unknown attribute `sparkly`
; warns: unknown attribute `gleaming`

define i32 @instructions(ptr %p, i32 %a) {
entry:
  %slot = alloca i32
  %new = frobnicate quickly %type, ptr %slot,
         { i32 %a, ptr @callee }, !annotation !{}
  %sum = add i32 %new, 1
  teleport ptr %p [label %left, label %right]
left:
  ret i32 %sum
right:
  vanish
}
; warns: unknown instruction `frobnicate`
; warns: unknown instruction `teleport`
; warns: unknown instruction `vanish`
; has: stack_slot %slot
; has: opaque_use %new %slot
; has: opaque_use %new %a
; has: opaque_use %new @callee
; has: memory_effect %new other write
; has: flag %new may_not_return
; has: integer %new 32
; has: binary %sum add %new 1
; has: edge %entry %left
; has: edge %entry %right

define void @flags(ptr %p, i32 %a) {
  %sum = add gently nsw i32 %a, 1
  %quotient = udiv nuw i32 %a, 3
  %loaded = load i32, ptr @loose, cached 2, align 4
  call void @callee(ptr %p) softly
  ret void
}
; warns: unknown flag `gently` of `add`
; warns: unknown flag `nuw` of `udiv`
; warns: unknown attribute `cached`
; warns: unknown attribute `softly`
; has: flag %sum nsw
; lacks: flag %quotient
; has: access %loaded load @loose
; lacks: object_size @loose
