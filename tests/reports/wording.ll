; Loops whose counts and addresses need more than the samples to be put into words.

define void @backwards(ptr %a, i32 %n) {
entry:
  %last = add nsw i32 %n, -1
  br label %test
test:
  %i = phi i32 [ %last, %entry ], [ %next, %body ]
  %more = icmp sge i32 %i, 0
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %wide
  store i32 0, ptr %at
  %next = add nsw i32 %i, -1
  br label %test
done:
  ret void
}

define void @rotated(ptr %a, ptr %ring, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = urem i64 %i, 7
  %from = getelementptr inbounds i8, ptr %ring, i64 %slot
  %byte = load i8, ptr %from
  %low = and i64 %i, 3
  %to = getelementptr inbounds i8, ptr %a, i64 %low
  store i8 %byte, ptr %to
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The narrow counter wraps, so it must not stand for the iteration in the second address.
define void @narrow(ptr %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %small = phi i8 [ 0, %entry ], [ %small.next, %loop ]
  %p = phi ptr [ %b, %entry ], [ %p.next, %loop ]
  %wide = zext i8 %small to i64
  %at = getelementptr inbounds i32, ptr %a, i64 %wide
  %item = load i32, ptr %at
  store i32 %item, ptr %p
  %small.next = add i8 %small, 1
  %p.next = getelementptr inbounds i32, ptr %p, i64 1
  %more = call i1 @_ZN6stream4moreEv()
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @midway(ptr %a) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %next, %second ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %at
  %stop = icmp eq i64 %i, 9
  br i1 %stop, label %done, label %second
second:
  %next = add nuw i64 %i, 1
  br label %first
done:
  ret void
}

define void @typed(ptr %a, ptr %length) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %length, !tbaa !3
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds float, ptr %a, i32 %i
  store float 0.0, ptr %at, !tbaa !4
  %next = add nsw i32 %i, 1
  br label %test
done:
  ret void
}

define void @straight(ptr %p, ptr %q, ptr %r, i32 %x, i8 %y) {
  %plus = add nsw i32 %x, 3
  %times = shl nsw i32 %plus, 1
  %through = sext i32 %times to i64
  %wrapping = add i32 %x, 3
  %blocked = sext i32 %wrapping to i64
  %flipped = sub nuw i8 200, %y
  %unsigned = zext i8 %flipped to i64
  %other_sign = sext i8 %flipped to i64
  %row = getelementptr i32, ptr %p, i64 %through
  %cell = getelementptr i16, ptr %row, i32 %x
  store i16 0, ptr %cell
  %end = ptrtoint ptr %p to i64
  %start = ptrtoint ptr %q to i64
  %length = sub i64 %end, %start
  %moved = getelementptr i8, ptr %r, i64 %length
  store i8 0, ptr %moved
  ret void
}

declare i1 @_ZN6stream4moreEv()

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
