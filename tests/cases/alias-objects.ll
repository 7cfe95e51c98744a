; Accesses to different objects.

@first = global i32 0
@second = global [4 x i32] zeroinitializer
@other.name = alias i32, ptr @first

declare noalias ptr @allocate()
declare ptr @find()
declare void @keep(ptr)
declare void @look(ptr nocapture)
declare ptr @pass(ptr returned)
declare void @llvm.assume(i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; Objects that the function can name.
define void @identified(ptr %argument, ptr noalias %own, ptr %plain) {
  ;; alias %slot @first = no distinct_objects
  ;; alias %slot %fresh = no distinct_objects
  ;; alias %own %argument = no argument_and_local
  ;; alias %argument %plain = none
  ;; alias %argument @first = none
  ;; alias @first @other.name = none
entry:
  %slot = alloca i32
  %fresh = call ptr @allocate()
  store i32 0, ptr %slot
  store i32 0, ptr %fresh
  store i32 0, ptr %own
  store i32 0, ptr %argument
  store i32 0, ptr %plain
  store i32 0, ptr @first
  store i32 0, ptr @other.name
  ret void
}

; A local is out of reach until it escapes.
define void @escape() {
  ;; alias %private %late = no not_escaped
  ;; alias %shared %early = no not_escaped
  ;; alias %shared %late = none
entry:
  %private = alloca i32
  %shared = alloca i32
  call void @look(ptr %private)
  %early = call ptr @find()
  call void @keep(ptr %shared)
  %late = call ptr @find()
  store i32 0, ptr %private
  store i32 0, ptr %shared
  store i32 0, ptr %early
  store i32 0, ptr %late
  ret void
}

; In a loop, what escapes later has escaped in the iteration before.
define void @escape_in_loop() {
  ;; alias %shared %found = none
entry:
  %shared = alloca i32
  br label %loop
loop:
  %found = call ptr @find()
  store i32 0, ptr %shared
  store i32 0, ptr %found
  call void @keep(ptr %shared)
  br label %loop
}

; Sizes and offsets.
define void @sizes(ptr %p, ptr %q) {
  ;; alias %q @first = no larger_than_object
  ;; alias %field @second = no beyond_offset
  ;; alias %loose @second = none
entry:
  store i32 0, ptr @first
  store i32 0, ptr @second
  store i64 0, ptr %q
  %field = getelementptr inbounds i8, ptr %p, i64 4
  store i32 0, ptr %field
  %loose = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %loose
  ret void
}

; A call that returns its argument.
define void @returned() {
  ;; alias %back @first = no distinct_objects
  ;; alias %back %slot = none
entry:
  %slot = alloca i32
  %back = call ptr @pass(ptr %slot)
  store i32 0, ptr %back
  store i32 0, ptr @first
  store i32 0, ptr %slot
  ret void
}

; A pointer that walks through one of two locals.
define void @walking(i1 %c, ptr %argument) {
  ;; alias %p %argument = no argument_and_local
  ;; alias %p %a = none
entry:
  %a = alloca [9 x i32]
  %b = alloca [9 x i32]
  %start = select i1 %c, ptr %a, ptr %b
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  store i32 0, ptr %argument
  store i32 0, ptr %a
  %step = load i8, ptr @first
  %next = getelementptr i32, ptr %p, i8 %step
  br label %loop
}

; Two selects on one condition choose together.
define void @swapped(i1 %c, i1 %d) {
  ;; alias %p %q = no every_alternative
  ;; alias %p %r = none
entry:
  %p = select i1 %c, ptr @first, ptr @second
  %q = select i1 %c, ptr @second, ptr @first
  %r = select i1 %d, ptr @second, ptr @first
  store i32 0, ptr %p
  store i32 0, ptr %q
  store i32 0, ptr %r
  ret void
}

; A memset reaches as far as its length may.
define void @lengths(ptr %a, i8 %n) {
  ;; alias %a %far = no constant_distance
  ;; alias %a %near = none
entry:
  %length = zext i8 %n to i64
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 %length, i1 false)
  %far = getelementptr inbounds i8, ptr %a, i64 255
  store i32 0, ptr %far
  %near = getelementptr inbounds i8, ptr %a, i64 254
  store i32 0, ptr %near
  ret void
}

; An assumption counts once it has been passed.
define void @separate(ptr %p, ptr %q) {
  ;; alias %p %after = no separate_storage
  ;; alias %p %q = none
entry:
  store i32 0, ptr %p
  store i32 0, ptr %q
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr %q) ]
  %after = getelementptr inbounds i8, ptr %q, i64 4
  store i32 0, ptr %after
  ret void
}

; After a longjmp, the load runs again, and finds the address that escaped below it.
define void @escapes_before_the_second_return(ptr %buffer, ptr %slot) {
  ;; alias %local %loaded = none
  %local = alloca i32
  %first = call i32 @save(ptr %buffer)
  %loaded = load ptr, ptr %slot
  store i32 1, ptr %local
  store i32 2, ptr %loaded
  call void @publish(ptr %local)
  ret void
}

declare i32 @save(ptr) returns_twice
declare void @publish(ptr)

define void @one_number_in_two_spaces(i64 %address) {
  ;; alias %near %far = none
  ;; alias %near %beyond = none
  %near = inttoptr i64 %address to ptr
  %far = inttoptr i64 %address to ptr addrspace(1)
  %beyond = getelementptr i8, ptr addrspace(1) %far, i64 8
  store i32 1, ptr %near
  store i32 2, ptr addrspace(1) %far
  store i32 3, ptr addrspace(1) %beyond
  ret void
}

; A pool hands out parts of an object that others know.
define void @part_of_a_pool(ptr %pool) {
  ;; alias %part %pool = none
  %part = call ptr @take(i64 4)
  store i32 1, ptr %part
  store i64 2, ptr %pool
  ret void
}

declare ptr @take(i64) allocsize(0)

define void @device_register(ptr %p) {
  ;; alias %register %p = none
  %register = getelementptr i8, ptr null, i64 4096
  store volatile i32 1, ptr %register
  store volatile i32 2, ptr %p
  ret void
}

; `noalias` says nothing of memory that is only read.
define void @two_reads(ptr noalias %p, ptr noalias %q) {
  ;; alias %p %q = none
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  ret void
}

@pair = global [2 x i8] zeroinitializer

; More bytes can be read from the first argument than the global has, but not from the second.
define void @dereferenceable_argument(ptr dereferenceable(8) %large, ptr dereferenceable(2) %small) {
  ;; alias %large @pair = no larger_than_object
  ;; alias %small @pair = none
  store i8 0, ptr %large
  store i8 0, ptr %small
  store i8 0, ptr @pair
  ret void
}

; An access of no bytes meets nothing.
define void @no_bytes(ptr %p, ptr %q, ptr %r) {
  ;; alias %p %q = no empty_access
  ;; alias %r %q = none
  store {} {}, ptr %p
  store i8 0, ptr %q
  store i8 0, ptr %r
  ret void
}
