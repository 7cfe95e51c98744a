; Shapes of text that a rewriting must get right. `main` prints what each function computes.
target triple = "x86_64-unknown-linux-gnu"

%0 = type { i32, i32, i32 }

@format = private constant [5 x i8] c"%ld\0A\00"
@data = global [600 x i32] zeroinitializer
@resume = global ptr blockaddress(@numbered, %14)

declare i32 @printf(ptr, ...)

; Values and blocks get new numbers, but not the type %0, nor the words of this comment: %14.
define i64 @numbered(ptr %0, i64 %1) {
  %3 = icmp eq i64 %1, 0
  br i1 %3, label %11, label %4

4:                                                ; preds = %4, %2
  %5 = phi i64 [ 0, %2 ], [ %9, %4 ]
  %6 = getelementptr inbounds %0, ptr %0, i64 %5, i32 1
  %7 = load i32, ptr %6
  %8 = add i32 %7, 3
  store i32 %8, ptr %6
  %9 = add nuw i64 %5, 1
  %10 = icmp eq i64 %9, %1
  br i1 %10, label %11, label %4

11:                                               ; preds = %4, %2
  %12 = getelementptr %0, ptr %0, i64 1
  %13 = load ptr, ptr @resume
  indirectbr ptr %13, [label %14]

14:                                               ; preds = %11
  %15 = load i64, ptr %12
  ret i64 %15
}

; Three edges lead into the loop, so the new preheader takes over part of each phi.
define i64 @entries(ptr %a, i64 %n, i32 %way) {
entry:
  switch i32 %way, label %other [
    i32 0, label %loop
    i32 1, label %loop
  ]
other:
  br label %loop
loop:
  %sum = phi nnan double [ 1.0, %entry ], [ 1.0, %entry ], [ 2.0, %other ], [ %total, %loop ], !annotation !12
  %i = phi i64 [ 0, %entry ], [ 0, %entry ], [ 5, %other ], [ %next, %loop ]
  %p = getelementptr inbounds %0, ptr %a, i64 %i, i32 1
  %x = load i32, ptr %p
  %y = sitofp i32 %x to double
  %total = fadd double %sum, %y
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = fptosi double %total to i64
  ret i64 %result
}

; The second loop starts from the first one's counter, which still goes. The name %lsr.0 is taken.
define i64 @row(ptr %a, i64 %n, i64 %lsr.0) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr inbounds %0, ptr %a, i64 %i
  store i32 7, ptr %p
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ne i64 %i.next, %n
  br i1 %i.more, label %first, label %second
second:
  %j = phi i64 [ %i.next, %first ], [ %j.next, %second ]
  %q = getelementptr inbounds %0, ptr %a, i64 %j
  store i32 9, ptr %q
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j.next, %lsr.0
  br i1 %j.more, label %second, label %done
done:
  ret i64 %j
  uselistorder i64 %i, { 1, 0 }
}

; %end is used again, so it loses its flag. The debug records lose the values that go.
define i64 @described(ptr noundef %a, i64 noundef %n) !dbg !4 {
entry:
  %end = getelementptr inbounds %0, ptr %a, i64 %n, !dbg !9
  br label %loop, !dbg !9
loop:
  %p = phi ptr [ %a, %entry ], [ %p.next, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
    #dbg_value(i64 %i, !7, !DIExpression(), !9)
    #dbg_value(!DIArgList(i64 %i, i64 %n), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
  %q = getelementptr inbounds %0, ptr %a, i64 %i, i32 1, !dbg !10
  %x = load i32, ptr %q, !dbg !10
  %y = sext i32 %x to i64, !dbg !10
  %total = add i64 %sum, %y, !dbg !10
  call void @keep(ptr %p), !dbg !10
  %next = add nuw i64 %i, 1, !dbg !11 ; goes with its line
  %p.next = getelementptr inbounds %0, ptr %p, i64 1, !dbg !11
  %more = icmp ne ptr %p.next, %end, !dbg !11
  br i1 %more, label %loop, label %done, !dbg !11
done:
  ret i64 %total, !dbg !11
}

; If %n is poison, the call may still end the program first. So the address reads %n only frozen.
define i64 @frozen(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  call void @keep(ptr @data)
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %last = zext i32 %x to i64
  ret i64 %last
}

define void @keep(ptr %p) noinline {
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

define i32 @main() {
  %a = call i64 @numbered(ptr @data, i64 100)
  %b = call i64 @entries(ptr @data, i64 90, i32 1)
  %c = call i64 @entries(ptr @data, i64 30, i32 2)
  %d = call i64 @row(ptr @data, i64 20, i64 40)
  %e = call i64 @described(ptr @data, i64 150)
  %g = call i64 @frozen(ptr @data, i64 50)
  %f = call i64 @numbered(ptr @data, i64 0)
  call i32 (ptr, ...) @printf(ptr @format, i64 %a)
  call i32 (ptr, ...) @printf(ptr @format, i64 %b)
  call i32 (ptr, ...) @printf(ptr @format, i64 %c)
  call i32 (ptr, ...) @printf(ptr @format, i64 %d)
  call i32 (ptr, ...) @printf(ptr @format, i64 %e)
  call i32 (ptr, ...) @printf(ptr @format, i64 %f)
  call i32 (ptr, ...) @printf(ptr @format, i64 %g)
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "text.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "described", scope: !1, file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!7 = !DILocalVariable(name: "i", scope: !4, file: !1, line: 2, type: !8)
!8 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!9 = !DILocation(line: 2, column: 3, scope: !4)
!10 = !DILocation(line: 3, column: 5, scope: !4)
!11 = !DILocation(line: 2, column: 20, scope: !4)
!12 = !{!"kept"}
