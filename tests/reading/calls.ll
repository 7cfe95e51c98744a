declare void @anything(ptr)
declare void @reader(ptr readonly captures(none), ptr captures(address, ret: address, provenance), ptr captures(address)) #0
declare void @old_reader(ptr nocapture) argmemonly readonly nounwind
declare void @sets_errno() memory(errnomem: write)
declare void @pure(ptr readnone) memory(none) nounwind willreturn
declare void @gather(<2 x ptr>) memory(argmem: read)
declare noalias ptr @allocate(i64, i64) allocsize(0, 1)
declare ptr @same(ptr returned)
attributes #0 = { nounwind willreturn memory(read, inaccessiblemem: none) "key"="value" }

define void @effects(ptr %p, <2 x ptr> %many) {
entry:
  call void @anything(ptr %p)
  call void @reader(ptr %p, ptr %p, ptr %p)
  call void @old_reader(ptr %p)
  call void @reader(ptr %p, ptr %p, ptr %p) memory(argmem: readwrite)
  call void @sets_errno()
  call void @gather(<2 x ptr> %many)
  ret void
}
; has: call %entry:0 @anything
; has: memory_effect %entry:0 inaccessible write
; has: flag %entry:0 may_not_return
; lacks: call_promise %entry:0
; has: memory_effect %entry:1 other read
; lacks: memory_effect %entry:1 _ write
; lacks: memory_effect %entry:1 inaccessible
; lacks: flag %entry:1
; has: call_promise %entry:1 0 no_capture
; has: call_promise %entry:1 0 no_write
; lacks: call_promise %entry:1 1
; has: call_promise %entry:1 2 no_capture
; has: memory_effect %entry:2 arguments read
; lacks: memory_effect %entry:2 other
; has: flag %entry:2 may_not_return
; has: call_promise %entry:2 0 no_capture
; lacks: memory_effect %entry:3 other
; lacks: memory_effect %entry:3 _ write
; has: memory_effect %entry:4 other write
; has: memory_effect %entry:5 other read

define void @promises_that_do_not_carry_over(ptr %p, ptr %q) {
entry:
  call void @pure(ptr %p)
  call void @pure(ptr %p) [ "hook"(ptr %q) ]
  call void @pure(ptr %p, i32 1)
  call void @pure(ptr byval(i32) %p)
  ret void
}
; lacks: memory_effect %entry:0
; has: call_promise %entry:0 0 no_read
; has: memory_effect %entry:1 other write
; lacks: call_promise %entry:1
; has: opaque_use %entry:1 %q
; has: memory_effect %entry:2 other write
; has: memory_effect %entry:3 arguments read
; lacks: call_promise %entry:3 0 no_read

define void @results(i64 %n, ptr %p) {
  %fixed = call align 16 ptr @allocate(i64 3, i64 8)
  %open = call ptr @allocate(i64 %n, i64 8)
  %again = call nonnull ptr @same(ptr %p)
  ret void
}
; has: object_size %fixed 24
; has: attribute %fixed noalias
; has: alignment %fixed 16
; lacks: object_size %open
; has: call_promise %again 0 returned
; has: attribute %again nonnull

define void @arithmetic(i32 %a, i32 %b, <2 x i32> %v, ptr %p) {
  %least = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %floor = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  %strict = call i32 @llvm.abs.i32(i32 %a, i1 true)
  %total = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  %likely = call i32 @llvm.expect.i32(i32 %a, i32 1)
  %lanes = call <2 x i32> @llvm.smin.v2i32(<2 x i32> %v, <2 x i32> %v)
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %a, i32 %b)
  %product = extractvalue { i32, i1 } %pair, 0
  %wrapped = extractvalue { i32, i1 } %pair, 1
  %masked = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %novel = call i32 @llvm.novel(i32 %a)
  ret void
}
; has: binary %least smin %a %b
; lacks: call %least
; has: binary %floor usub_sat %a %b
; has: flag %strict edge_is_poison
; has: unary %total ctlz %a
; lacks: flag %total
; has: unary %likely copy %a
; has: call %lanes @llvm.smin.v2i32
; lacks: memory_effect %lanes
; has: binary %product mul %a %b
; lacks: flag %product
; has: overflow %wrapped mul nuw %a %b
; has: derived_pointer %masked %p
; has: memory_effect %novel other write

define void @memory(ptr %to, ptr %from, i64 %n, i1 %c) {
entry:
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr %to, i8 0, i64 16, i1 true)
  call void @llvm.assume(i1 %c) [ "nonnull"(ptr %to) ]
  call void @llvm.lifetime.start.p0(i64 4, ptr %to)
  ret void
}
; has: access %entry:0 memcpy_write %to
; has: access %entry:0 memcpy_read %from
; has: access_length %entry:0 %n
; lacks: memory_effect %entry:0
; lacks: flag %entry:0
; has: access %entry:1 memset %to
; has: flag %entry:1 volatile
; has: assume %entry:2 %c
; has: opaque_use %entry:2 %to
; lacks: memory_effect %entry:2
; has: flag %entry:3 lifetime
; has: call_promise %entry:3 1 no_capture
; has: memory_effect %entry:3 arguments write
; lacks: flag %entry:3 may_not_return
