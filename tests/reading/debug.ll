define void @records(ptr %0) !dbg !3 {
entry:
  %1 = alloca i32
    #dbg_declare(ptr %1, !10, !DIExpression(), !20)
    #dbg_value(ptr %0, !11, !DIExpression(), !20)
  store i32 0, ptr %1
  br label %loop, !dbg !23
loop:
  %now = load i32, ptr %1
  %next = add i32 %now, 1, !dbg !21
  store i32 %next, ptr %1
  %at = getelementptr i8, ptr %0, i64 4
  %count = load i32, ptr %at, !dbg !22
  %half = load i16, ptr %at
  %shifted = add i32 %count, 1
    #dbg_value(i32 %shifted, !12, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !20)
    #dbg_value(!DIArgList(i32 %count, i32 %next), !12, !DIExpression(), !20)
  br label %loop, !llvm.loop !24
}
; has: function_location 3:0
; has: source_name %i.0 i
; has: source_name %next i
; has: source_name %0 s
; has: source_name %count s->n
; lacks: source_name %half
; lacks: source_name %shifted
; lacks: source_name 0
; has: located %next 5:7
; has: location 5:7 größe\09.c 5 7 outer
; has: located %count 40:2
; has: location 40:2 inner.h 40 2 inner
; has: inlined_at 40:2 5:7
; lacks: located %entry:0
; has: latch_location %loop 4:1

define i32 @intrinsics(i32 %a) {
entry:
  call void @llvm.dbg.value(metadata i32 %a, metadata !10, metadata !DIExpression()), !dbg !20
  call void @llvm.dbg.value(metadata i32 %a, metadata !12, metadata !DIExpression()), !dbg !20
  %b = add i32 %a, 1
  ret i32 %b
}
; has: instruction %b %entry 0 add
; has: source_name %a i
; lacks: call

declare void @llvm.dbg.value(metadata, metadata, metadata)

!1 = !DIFile(filename: "gr\C3\B6\C3\9Fe\09.c", directory: "/")
!2 = !DIFile(filename: "inner.h", directory: "/")
!3 = distinct !DISubprogram(name: "outer", file: !1, line: 3, spFlags: DISPFlagDefinition | DISPFlagOptimized)
!4 = distinct !DISubprogram(name: "inner", file: !2, line: 39)
!5 = distinct !DILexicalBlock(scope: !3, file: !1, line: 4)
!6 = !DIBasicType(name: "int", size: 32)
!7 = !DICompositeType(tag: DW_TAG_structure_type, size: 64, elements: !{!8})
!8 = !DIDerivedType(tag: DW_TAG_member, name: "n", baseType: !6, size: 32, offset: 32)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !7, size: 64)
!10 = !DILocalVariable(name: "i", scope: !5, type: !6)
!11 = !DILocalVariable(name: "s", scope: !3, type: !9)
!12 = !DILocalVariable(name: "j", scope: !5, type: !6)
!20 = !DILocation(line: 4, column: 1, scope: !3)
!21 = !DILocation(line: 5, column: 7, scope: !5)
!22 = !DILocation(line: 40, column: 2, scope: !4, inlinedAt: !21)
!23 = !DILocation(line: 0, scope: !3)
!24 = distinct !{!24, !20, !21}
