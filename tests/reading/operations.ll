target datalayout = "e-p1:64:64:64:32-ni:2"
@table = global [8 x i32] zeroinitializer

define void @flags(i32 %a, i32 %b, i1 %c) {
  %sum = add nuw nsw i32 %a, %b
  %plain = add i32 %a, %b
  %half = ashr exact i32 %a, 1
  %joined = or disjoint i32 %a, 1
  %wide = zext nneg i32 %a to i64
  %narrow = trunc nsw i32 %a to i8
  %less = icmp samesign ult i32 %a, %b
  %frozen = freeze i32 %a
  %chosen = select i1 %c, i32 %a, i32 1
  ret void
}
; has: flag %sum nsw
; has: flag %sum nuw
; lacks: flag %plain
; has: flag %half exact
; has: flag %joined disjoint
; has: unary %wide zext %a
; has: flag %wide nneg
; has: flag %narrow nsw
; has: compare %less ult %a %b
; has: flag %less samesign
; has: unary %frozen freeze %a
; has: select %chosen %c %a 1

define void @addresses(ptr %plain, ptr addrspace(1) %fat, ptr addrspace(2) %managed) {
  %a = ptrtoint ptr %plain to i32
  %b = ptrtoint ptr addrspace(1) %fat to i64
  %c = icmp ult ptr addrspace(2) %managed, null
  %d = addrspacecast ptr %plain to ptr addrspace(1)
  %e = add i64 %b, sub (i64 ptrtoint (ptr @table to i64), i64 3)
  ret void
}
; has: unary %a ptrtoint %plain
; has: pointer %fat 32 1
; lacks: unary %b
; has: opaque_use %b %fat
; lacks: compare %c
; has: opaque_use %c %managed
; has: derived_pointer %d %plain
; has: binary constant sub constant 3
; has: unary constant ptrtoint @table
; lacks: instruction constant

define { ptr, i32 } @hidden_pointers(ptr %p, <2 x i64> %lanes, ptr %out) {
entry:
  %pair = insertvalue { ptr, i32 } poison, ptr %p, 0
  %vector = insertelement <2 x ptr> poison, ptr %p, i32 0
  %spread = getelementptr i32, ptr %p, <2 x i64> %lanes
  store <2 x ptr> <ptr @table, ptr null>, ptr %out
  ret { ptr, i32 } %pair
}
; has: opaque_use %pair %p
; has: opaque_use %vector %p
; has: opaque_use %spread %p
; lacks: gep %spread
; has: opaque_use %entry:3 constant
; has: opaque_use constant @table
; has: access_size %entry:3 16

define void @unreachable_cycle() {
entry:
  ret void
dead:
  %self = add i32 %self, 1
  %after = add i32 %self, 1
  br label %dead
}
; lacks: binary %self
; has: opaque_use %self %self
; has: binary %after add %self 1
