declare i32 @may_throw()
declare i32 @personality(...)

define void @branches(i8 %selector, i1 %c, ptr %address) {
entry:
  switch i8 %selector, label %loop [ i8 -1, label %jump  i8 2, label %loop ]
loop:
  %i = phi i8 [ 0, %entry ], [ 0, %entry ], [ %selector, %loop ]
  br i1 %c, label %loop, label %jump, !llvm.loop !0
jump:
  indirectbr ptr %address, [label %assembly]
assembly:
  callbr void asm sideeffect "", "!i"() to label %end [label %jump]
end:
  unreachable
}
; has: switch %entry %selector %loop
; has: switch_case %entry 255 %jump
; has: phi_input %i %loop %selector
; has: branch %loop %c %loop %jump
; has: latch_must_progress %loop
; has: edge %jump %assembly
; has: opaque_use %jump:0 %address
; has: edge %assembly %jump
; has: call %assembly:0 ""
; has: dead_end %end

define i32 @landing() personality ptr @personality {
entry:
  %result = invoke i32 @may_throw()
          to label %done unwind label %pad
done:
  ret i32 %result
pad:
  %thrown = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %thrown
}
; has: unwind_edge %entry %pad
; lacks: unwind_edge %entry %done
; has: edge %entry %pad
; has: instruction %result %entry 0 invoke
; has: flag %pad:1 may_not_return

define void @funclets() personality ptr @personality {
entry:
  invoke i32 @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}
; has: edge %dispatch %handler
; has: unwind_edge %dispatch %cleanup
; has: memory_effect %catch other write
; has: edge %handler %done
; lacks: edge %cleanup

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
