target datalayout = "e-i64:64-f80:128-p1:16:16"
%record = type { i8, i64, [3 x i16], x86_fp80 }
%packed = type <{ i8, i64 }>
@records = global [4 x %record] zeroinitializer

define void @offsets(ptr %p, i64 %i, i32 %j) {
  %nested = getelementptr inbounds %record, ptr %p, i64 %i, i32 2, i32 %j
  %padded = getelementptr %record, ptr %p, i64 1, i32 3
  %tight = getelementptr %packed, ptr %p, i64 1, i32 1
  %odd = getelementptr i24, ptr %p, i8 -2
  %lanes = getelementptr <3 x float>, ptr %p, i64 1, i64 2
  %empty = getelementptr {}, ptr %p, i64 %i
  %loaded = load i8, ptr getelementptr inbounds ([4 x %record], ptr @records, i64 0, i64 2, i32 1)
  ret void
}
; has: gep %nested %p 16
; has: gep_index %nested 0 %i 48
; has: gep_index %nested 2 %j 2
; has: flag %nested inbounds
; has: flag %nested nusw
; has: gep %padded %p 80
; lacks: flag %padded
; has: gep %tight %p 10
; has: gep %odd %p -8
; has: gep %lanes %p 24
; lacks: gep_index %empty
; has: gep constant @records 104
; has: flag constant inbounds

define void @flags(ptr %p, ptr addrspace(1) %small, i16 %i) {
  %up = getelementptr nuw i32, ptr %p, i64 1
  %down = getelementptr nusw nuw i32, ptr %p, i64 -1
  %far = getelementptr nuw i32, ptr addrspace(1) %small, i16 10000
  %cut = getelementptr i8, ptr addrspace(1) %small, i32 65537
  %huge = getelementptr inbounds [40000 x i8], ptr addrspace(1) %small, i16 %i
  ret void
}
; has: flag %up nuw
; lacks: flag %down nuw
; has: flag %down nusw
; has: gep %far %small 40000
; lacks: flag %far
; has: gep %cut %small 1
; lacks: flag %huge

define void @unknown_sizes(ptr %p, i64 %i) {
  %scalable = getelementptr inbounds <vscale x 4 x i32>, ptr %p, i64 %i
  %within = getelementptr <vscale x 4 x i32>, ptr %p, i64 0, i64 %i
  %bits = getelementptr <8 x i1>, ptr %p, i64 0, i64 3
  ret void
}
; lacks: gep %scalable
; has: derived_pointer %scalable %p
; has: opaque_use %scalable %i
; has: scalable_gep %scalable %p %i 16
; lacks: scalable_gep %within
; has: gep_index %within 1 %i 4
; has: derived_pointer %bits %p
