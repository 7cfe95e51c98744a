; Type-based and scoped metadata.
; strict aliasing

; A char may be anything, and two members of one type differ by their offsets.
define void @types(ptr %int, ptr %float, ptr %char, ptr %x, ptr %y) {
  ;; alias %int %float = no type_metadata
  ;; alias %int %char = none
  ;; alias %x %y = no type_metadata
  ;; alias %int %y = none
entry:
  store i32 0, ptr %int, !tbaa !5
  store i32 0, ptr %float, !tbaa !6
  store i8 0, ptr %char, !tbaa !7
  store i32 0, ptr %x, !tbaa !8
  store i32 0, ptr %y, !tbaa !9
  ret void
}

; Scopes.
define void @scopes(ptr %p, ptr %q, ptr %r) {
  ;; alias %p %q = no scope_metadata
  ;; alias %p %r = none
entry:
  store i32 0, ptr %p, !alias.scope !12
  store i32 0, ptr %q, !noalias !12
  store i32 0, ptr %r
  ret void
}

; Storing floats leaves an integer bound alone.
define void @typed_bound(ptr %s, ptr %a, ptr %b, ptr %c) {
  ;; hoped-count %loop = %n if %n unchanged [ByMetadata]
  ;; overlap %loop = %a/%c
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %s, !tbaa !5
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %p = getelementptr float, ptr %a, i32 %i
  store float 0.0, ptr %p, !tbaa !6
  %q = getelementptr i32, ptr %b, i32 %i
  %int = load i32, ptr %q, !tbaa !5
  %r = getelementptr i32, ptr %c, i32 %i
  %any = load i32, ptr %r
  %next = add i32 %i, 1
  br label %loop
done:
  ret void
}

!0 = !{!"types"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"point", !2, i64 0, !2, i64 4}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!1, !1, i64 0}
!8 = !{!4, !2, i64 0}
!9 = !{!4, !2, i64 4}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = !{!11}
