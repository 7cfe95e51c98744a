; What the source language settles: declared extents, Fortran's descriptors, and bounds checks.

@grid = global [8 x [16 x i32]] zeroinitializer

declare void @panic_bounds_check() noreturn

define void @declared_rows(i64 %n, i64 %m) noinline optnone !dbg !10 {
  ;; verdict %rows = parallel
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.done ]
  %row = getelementptr inbounds [8 x [16 x i32]], ptr @grid, i64 0, i64 %i
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %cell = getelementptr inbounds [16 x i32], ptr %row, i64 0, i64 %j
  store i32 0, ptr %cell
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %m
  br i1 %j.more, label %columns, label %row.done
row.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %rows, label %done
done:
  ret void
}

; An optimiser may have rewritten the address, so its types say nothing.
define void @optimised_rows(i64 %n, i64 %m) !dbg !11 {
  ;; verdict %rows = parallel if 0 <= #2 < 16
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.done ]
  %row = getelementptr inbounds [8 x [16 x i32]], ptr @grid, i64 0, i64 %i
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %cell = getelementptr inbounds [16 x i32], ptr %row, i64 0, i64 %j
  store i32 0, ptr %cell
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %m
  br i1 %j.more, label %columns, label %row.done
row.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %rows, label %done
done:
  ret void
}

; One subscript is refuted, so the other's extent is not trusted either.
define void @refuted_extent(i64 %m) noinline optnone !dbg !12 {
  ;; verdict %rows = parallel if 0 <= #2 < 16
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.done ]
  %row = getelementptr inbounds [8 x [16 x i32]], ptr @grid, i64 0, i64 %i
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %cell = getelementptr inbounds [16 x i32], ptr %row, i64 0, i64 %j
  store i32 0, ptr %cell
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %m
  br i1 %j.more, label %columns, label %row.done
row.done:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 9
  br i1 %i.more, label %rows, label %done
done:
  ret void
}

@a = global { ptr, [2 x i64], [3 x i64] } zeroinitializer, !dbg !30

define void @dummy_array(ptr noalias %b, i64 %n) !dbg !20 {
  ;; verdict %loop = parallel
entry:
    #dbg_declare(ptr %b, !40, !DIExpression(), !41)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = load ptr, ptr @a
  %source = getelementptr float, ptr %from, i64 %i
  %x = load float, ptr %source
  %to = load ptr, ptr %b
  %field = getelementptr i8, ptr %b, i64 40
  %stride = load i64, ptr %field
  %offset = mul nsw i64 %i, %stride
  %target = getelementptr i8, ptr %to, i64 %offset
  store float %x, ptr %target
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Without `noalias` the dummy argument is a target, which may be the module's array.
define void @target_array(ptr %b, i64 %n) !dbg !21 {
  ;; verdict %loop = parallel (independent) if b does not overlap a
entry:
    #dbg_declare(ptr %b, !42, !DIExpression(), !43)
  %to = load ptr, ptr %b
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = load ptr, ptr @a
  %source = getelementptr float, ptr %from, i64 %i
  %x = load float, ptr %source
  %target = getelementptr float, ptr %to, i64 %i
  store float %x, ptr %target
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @implied_check(ptr %a, i64 range(i64 1, 1000) %length) {
  ;; verdict %loop = parallel (independent)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %fits = icmp ult i64 %i, %length
  br i1 %fits, label %body, label %failure
body:
  %cell = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %cell
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
failure:
  call void @panic_bounds_check()
  unreachable
done:
  ret void
}

define void @needed_check(ptr %a, i64 range(i64 1, 1000) %length) {
  ;; verdict %loop = parallel (independent) if there is no error (it fails a bounds check in %failure)
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %fits = icmp ult i64 %i, %length
  br i1 %fits, label %body, label %failure
body:
  %cell = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %cell
  %next = add nuw i64 %i, 1
  %more = icmp ule i64 %next, %length
  br i1 %more, label %loop, label %done
failure:
  call void @panic_bounds_check()
  unreachable
done:
  ret void
}

; Each iteration takes four, or what is left.
define void @chunks(i64 range(i64 1, 1000) %length) {
  ;; verdict %loop = parallel (independent)
entry:
  br label %loop
loop:
  %left = phi i64 [ %length, %entry ], [ %rest, %loop ]
  %taken = call i64 @llvm.umin.i64(i64 %left, i64 4)
  %rest = sub i64 %left, %taken
  %is_last = icmp eq i64 %rest, 0
  br i1 %is_last, label %done, label %loop
done:
  ret void
}

!0 = !DIFile(filename: "language", directory: ".")
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !0)
!2 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !0)
!10 = distinct !DISubprogram(name: "declared_rows", unit: !1)
!11 = distinct !DISubprogram(name: "optimised_rows", unit: !1)
!12 = distinct !DISubprogram(name: "refuted_extent", unit: !1)
!20 = distinct !DISubprogram(name: "dummy_array", unit: !2)
!21 = distinct !DISubprogram(name: "target_array", unit: !2)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "a", type: !32)
!32 = !DICompositeType(tag: DW_TAG_array_type, baseType: !34, elements: !35, dataLocation: !DIExpression(), allocated: !DIExpression())
!33 = !DICompositeType(tag: DW_TAG_array_type, baseType: !34, elements: !35, dataLocation: !DIExpression())
!34 = !DIBasicType(name: "real", size: 32)
!35 = !{!DISubrange()}
!40 = !DILocalVariable(name: "b", arg: 1, scope: !20, type: !33)
!41 = !DILocation(line: 1, scope: !20)
!42 = !DILocalVariable(name: "b", arg: 1, scope: !21, type: !33)
!43 = !DILocation(line: 1, scope: !21)
