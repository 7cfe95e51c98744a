; rules: statements.ascent

declare void @inspect(i32)
declare i32 @twice(i32) memory(none) willreturn nounwind

define void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define void @walk(ptr %first, i32 %n) {
  ;; verdict %loop = blocked carried_scalar (independent)
entry:
  br label %loop
loop:
  %node = phi ptr [ %first, %entry ], [ %after, %body ]
  %more = icmp ne ptr %node, null
  br i1 %more, label %body, label %done
body:
  call void @inspect(i32 %n)
  %after = load ptr, ptr %node
  br label %loop
done:
  ret void
}

define void @doubled(ptr %a, i32 %n) {
  ;; verdict %loop = parallel (independent)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 0, ptr %at
  %step = call i32 @twice(i32 1)
  %i.next = add nsw i32 %i, %step
  br label %loop
done:
  ret void
}

define void @modular(i32 %n, i32 %m) {
  ;; verdict %loop = reduction stated (independent)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %rest, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %wide = add i32 %sum, %i
  %rest = urem i32 %wide, %m
  %i.next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @scatter(ptr noalias %a, ptr noalias %indices, i32 %n) {
  ;; verdict %loop = parallel (independent)
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %from = getelementptr inbounds i32, ptr %indices, i32 %i
  %index = load i32, ptr %from
  %at = getelementptr inbounds i32, ptr %a, i32 %index
  store i32 %i, ptr %at
  %i.next = add nsw i32 %i, 1
  br label %loop
done:
  ret void
}

define void @sums(ptr %a, ptr %b, i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %body ]
  %prefix = phi i32 [ 0, %entry ], [ %total, %body ]
  %more = icmp slt i32 %k, %n
  br i1 %more, label %body, label %done
body:
  %at = getelementptr inbounds i32, ptr %a, i32 %k
  %x = load i32, ptr %at
  %total = add i32 %prefix, %x
  store i32 %total, ptr %at
  call void @clear(ptr %b)
  %k.next = add nsw i32 %k, 1
  br label %loop
done:
  ret void
}
