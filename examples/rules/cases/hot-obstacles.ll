; rules: ../hot-obstacles.ascent
; facts: profile

define void @length(ptr %text) {
  ;; rows hot_obstacle = 96, loop #1, loaded_data, %byte
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %loop
done:
  ret void
}

define void @rare_length(ptr %text) {
  ;; rows hot_obstacle = none
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %at
  %next = getelementptr inbounds i8, ptr %at, i64 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %loop
done:
  ret void
}
