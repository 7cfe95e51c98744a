module ocean
  type basin
    integer :: nx, ny
    real, allocatable :: depth(:, :), salt(:, :)
  end type
  real :: level(0:9, 4)
contains
  subroutine mix(b)
    type(basin) :: b
    do i = 2, b%nx
      do j = 1, b%ny
        b%salt(i, j) = b%depth(i - 1, j)
      end do
    end do
  end subroutine

  subroutine smooth(u, v)
    real :: u(0:, :), v(:, :)
    do j = 1, size(v, 2)
      do i = 1, size(v, 1) - 1
        u(i, j) = v(i, j) + v(i + 1, j)
      end do
    end do
    do j = 2, size(u, 2)
      u(:, j) = u(:, j - 1)
    end do
  end subroutine

  subroutine pointers(p, q)
    real, pointer :: p(:), q(:)
    do i = 1, size(p)
      p(i) = q(i)
    end do
  end subroutine

  subroutine halo(lo, hi, n, width, a)
    integer :: hi, width
    real :: a(lo - 2:hi + 2, n)
    do k = 1, n
      do j = 1, width
        a(hi + j, k) = a(hi + 1 - j, k)
      end do
    end do
  end subroutine

  subroutine overrun(n, m)
    do k = 1, m
      do j = 0, 10
        level(j, k) = n
      end do
    end do
  end subroutine

  subroutine work(n, total)
    real, allocatable :: w(:)
    allocate(w(n))
    do concurrent (i = 1:n)
      w(i) = i
    end do
    do i = 2, n
      w(i) = w(i - 1) * 2
    end do
    total = w(n)
  end subroutine
end module
