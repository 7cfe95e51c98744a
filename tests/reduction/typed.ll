; Typed pointers, as LLVM 14 writes them.
%pair = type { i32, [5 x i32] }

define void @typed(%pair addrspace(1)* %to, i32** %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32*, i32** %from, i64 %i
  %item = load i32*, i32** %p
  %x = load i32, i32* %item
  %q = getelementptr inbounds %pair, %pair addrspace(1)* %to, i64 %i, i32 0
  store i32 %x, i32 addrspace(1)* %q
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
