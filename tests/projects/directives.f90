! Each `do` that says `clauses:` gets that directive, and `none` gets none.
subroutine columns(n, q, top, peak, calm)
  integer, intent(in) :: n
  real(8), intent(inout) :: q(16, n), top, peak
  logical, intent(inout) :: calm
  real(8) :: work(16), level
  integer :: c, k
  do c = 1, n ! clauses: private(k, work)
    do k = 1, 16
      work(k) = 0.25d0 * q(k, c)
    end do
    do k = 2, 16 ! none
      q(k, c) = 0.5d0 * q(k - 1, c) + work(k - 1) - work(k)
    end do
  end do
  do c = 1, 50 ! clauses: lastprivate(c, level)
    level = q(3, c) * c
    q(4, c) = level
  end do
  top = level + c
  do c = 1, n ! clauses: reduction(max:peak)
    if (q(5, c) > peak) peak = q(5, c)
  end do
  do c = 1, n ! clauses: reduction(.and.:calm)
    if (q(4, c) > 20) calm = .false.
  end do
end subroutine

subroutine implicit_types(q)
  real(8) :: q(16, 200)
  do j = 1, 200 ! clauses: private(t)
    t = q(1, j) / 4
    q(2, j) = t * t
  end do
end subroutine

program run
  real(8) :: q(16, 200), top, peak
  logical :: calm
  q = reshape([(mod(7 * i, 31), i = 1, 3200)], shape(q))
  peak = 0
  calm = .true.
  call columns(200, q, top, peak, calm)
  call implicit_types(q)
  print *, top, peak, calm, sum(q)
end program
