; rules: relations.ascent

declare void @ext(double, double)

define void @floats(ptr %p, double %x, <4 x float> %v) {
  ;; rows moving_argument = ext(), 0
  ;; rows typed = %wide, float, 32, 4 | %steady, double, 64, 1
  ;; rows body = loop #1 over %i, 8
entry:
  %wide = fmul <4 x float> %v, %v
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr double, ptr %p, i64 %i
  %loaded = load double, ptr %at
  %moving = fadd double %loaded, %x
  %steady = fmul double %x, 2.0
  call void @ext(double %moving, double %steady)
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define float @branches(i32 %n, ptr noalias %p, ptr noalias %q) {
  ;; rows decided = %positive, %entry
  ;; rows joined = %entry, %done
  ;; rows guarded = %n, sgt, 0
  ;; rows reaches = %x, %again | %x, %same
entry:
  store float 0.0, ptr %p
  %same = getelementptr i8, ptr %p, i64 0
  store float 1.0, ptr %same
  store float 2.0, ptr %q
  %is_positive = icmp sgt i32 %n, 0
  br i1 %is_positive, label %positive, label %done
positive:
  %again = getelementptr float, ptr %p, i64 0
  store float 3.0, ptr %again
  br label %done
done:
  %x = load float, ptr %p
  ret float %x
}

; The store misses the load's cell within one iteration, and hits it in the next.
define void @shifted(ptr %p) {
  ;; rows reaches = %x, %to
  ;; rows body = loop #1 over %i, 8
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 8
  br i1 %more, label %body, label %done
body:
  %from = getelementptr float, ptr %p, i64 %i
  %x = load float, ptr %from
  %to = getelementptr float, ptr %from, i64 1
  store float %x, ptr %to
  %next = add nsw i64 %i, 1
  br label %test
done:
  ret void
}

define void @square(i64 %n) {
  ;; rows calculated = %n*%n, Some(100), Some(Greater)
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %i.more = icmp ne i64 %i, %n
  br i1 %i.more, label %inner, label %done
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %step ]
  %j.more = icmp ne i64 %j, %n
  br i1 %j.more, label %step, label %latch
step:
  %j.next = add i64 %j, 1
  br label %inner
latch:
  %i.next = add i64 %i, 1
  br label %outer
done:
  ret void
}
