; keep slots
@defined = global [10 x i32] zeroinitializer, align 16
@same_everywhere = linkonce_odr constant i64 0
@replaceable = weak global i32 0
@declared = external global [0 x i32]
@optional = extern_weak global i32
@second_name = alias i32, ptr @defined

define void @objects(i32 %n, ptr byval([3 x i32]) align 8 %copy, ptr noalias sret([3 x i32]) %out) {
  %fixed = alloca i16, i32 5
  %variable = alloca i16, i32 %n, align 32
  call void (...) @use(ptr @defined, ptr @same_everywhere, ptr @replaceable, ptr @declared, ptr @optional, ptr @second_name)
  ret void
}
; has: object_size %fixed 10
; has: alignment %fixed 2
; has: stack_slot %variable
; lacks: object_size %variable
; has: alignment %variable 32
; has: object_size %copy 12
; has: attribute %copy byval
; has: alignment %copy 8
; lacks: object_size %out
; has: dereferenceable %out 12
; has: attribute %out noalias
; has: object_size @defined 40
; has: alignment @defined 16
; has: object_size @same_everywhere 8
; has: alignment @same_everywhere 4
; has: attribute @same_everywhere constant
; lacks: object_size @replaceable
; lacks: object_size @declared
; has: attribute @optional extern_weak
; has: attribute @second_name indirect
; lacks: object_size @second_name

declare void @use(...)

define void @null_can_be_read(ptr dereferenceable(8) %p) null_pointer_is_valid mustprogress {
  ret void
}
; has: property null_is_valid
; has: property must_progress
; lacks: dereferenceable %p

define void @orderings(ptr %p, ptr %old, ptr %new) {
entry:
  %plain = load i17, ptr %p, align 4
  %volatile = load volatile i32, ptr %p
  %unordered = load atomic i32, ptr %p unordered, align 4
  %acquire = load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  %swap = cmpxchg weak ptr %p, ptr %old, ptr %new monotonic monotonic
  %sum = atomicrmw volatile add ptr %p, i16 1 seq_cst
  fence release
  %argument = va_arg ptr %p, i32
  ret void
}
; has: access_size %plain 3
; lacks: flag %plain
; has: flag %volatile volatile
; has: flag %volatile may_not_return
; has: flag %unordered atomic
; lacks: memory_effect %unordered
; has: memory_effect %acquire other write
; has: access %swap cmpxchg %p
; has: stored_value %swap %old
; has: stored_value %swap %new
; has: access_size %sum 2
; has: flag %sum volatile
; has: memory_effect %entry:6 other read
; has: opaque_use %argument %p
; has: memory_effect %argument other write

define void @ranges(ptr %p, i8 range(i8 -2, 5) %given) {
  %single = load i8, ptr %p, !range !{i8 0, i8 2}
  %near = load i8, ptr %p, !range !{i8 -3, i8 -1, i8 4, i8 6}
  %far = load i8, ptr %p, !range !{i8 -128, i8 -120, i8 120, i8 125}
  %both = call range(i8 0, 100) i8 @byte(), !range !{i8 1, i8 4}
  ret void
}
; has: declared_range %given 254 4
; has: declared_range %single 0 1
; has: declared_range %near 253 5
; has: declared_range %far 120 135
; has: declared_range %both 1 3

declare i8 @byte()

define void @alias_metadata(ptr %p) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !{!11})
  %field = load i32, ptr %p, !tbaa !{!3, !2, i64 4}, !alias.scope !{!11}, !noalias !{!12}
  %twin = load i32, ptr %p, !tbaa !{!4, !4, i64 0}
  %namesake = load i32, ptr %p, !tbaa !{!5, !2, i64 0}
  %cyclic = load i32, ptr %p, !tbaa !{!6, !6, i64 0}
  ret void
}
; has: access_type %field pair int 4
; has: type_member pair 4 int
; has: type_member int 0 char
; has: access_type %twin int int 0
; has: access_type %namesake pair #2 int 0
; lacks: access_type %cyclic
; has: scope_start %entry:0 !11
; lacks: memory_effect %entry:0
; has: in_scope %field !10 !11
; has: outside_scope %field !10 !12

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"pair", !1, i64 0, !2, i64 4}
!4 = !{!"int", !1, i64 0}
!5 = !{!"pair", !2, i64 0}
!6 = !{!"itself", !6, i64 0}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = distinct !{!12, !10}
