define double @floats(double %s, double %x, <2 x i32> %v, <2 x i32> %w) {
entry:
  %sum = fadd fast double %s, %x
  %twice = fadd double %s, %s
  %less = fsub double %s, %x
  %fused = call double @llvm.fmuladd.f64(double %x, double %sum, double %s)
  %lanes = xor <2 x i32> %v, %w
  %above = fcmp ogt double %x, %s
  %equal = fcmp oeq double %x, %s
  %chosen = select i1 %above, double %x, double 0.0
  br label %next
next:
  %joined = phi double [ %chosen, %entry ]
  ret double %joined
}
; has: combines %sum fadd %s
; has: combines %sum fadd %x
; lacks: combines %twice
; has: combines %less fadd %s
; lacks: combines %less fadd %x
; has: combines %fused fadd %s
; lacks: combines %fused fadd %x
; has: combines %lanes xor %w
; has: float_order %above %s %x
; has: float_order_on_nan %above false
; lacks: float_order %equal
; has: opaque_select %chosen %above %x constant
; has: opaque_phi_input %joined %entry %chosen

declare double @llvm.fmuladd.f64(double, double, double)
