package dev.loopopt.x86.linking;

import dev.loopopt.remark.Cause;
import dev.loopopt.remark.Declined;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Pages of machine code on Linux. A page is filled and then made executable, never both at once.
 */
@SuppressWarnings("restricted")
public final class CodeMemory {
  /** The most that the code of all live kernels may take. */
  public static final long DEFAULT_LIMIT = 64L << 20;

  private static final int PAGE = 4096;
  private static final int READ_WRITE = 3;
  private static final int READ_EXECUTE = 5;
  private static final int PRIVATE_ANONYMOUS = 0x22;

  private final SystemCalls system = new SystemCalls();
  private final MemorySegment mmap = SystemCalls.find("mmap");
  private final MemorySegment mprotect = SystemCalls.find("mprotect");
  private final MemorySegment munmap = SystemCalls.find("munmap");
  private final Cleaner cleaner = Cleaner.create();
  private final AtomicLong used = new AtomicLong();
  private final long limit;

  /** Throws {@link IllegalCallerException} if the JVM denies native access. */
  public CodeMemory(long limit) {
    this.limit = limit;
  }

  public long usedBytes() {
    return used.get();
  }

  /** Copies code into executable memory, which is freed once the result is unreachable. */
  MemorySegment install(byte[] code) {
    long size = (long) code.length + (-code.length & (PAGE - 1));
    boolean allowed = used.addAndGet(size) <= limit;
    long address = allowed ? system.call(mmap, 0, size, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0) : -1;
    if (address == -1) {
      used.addAndGet(-size);
      throw new Declined(Cause.LIMIT, "no memory is left for machine code", 0);
    }
    MemorySegment pages = MemorySegment.ofAddress(address).reinterpret(size);
    Cleaner.Cleanable release = cleaner.register(pages, new Release(address, size));
    MemorySegment.copy(code, 0, pages, ValueLayout.JAVA_BYTE, 0, code.length);
    if ((int) system.call(mprotect, address, size, READ_EXECUTE) != 0) {
      release.clean();
      throw new Declined(Cause.LIMIT, "the system refuses to make memory executable", 0);
    }
    return pages;
  }

  SystemCalls system() {
    return system;
  }

  private final class Release implements Runnable {
    private final long address;
    private final long size;

    Release(long address, long size) {
      this.address = address;
      this.size = size;
    }

    @Override
    public void run() {
      system.call(munmap, address, size);
      used.addAndGet(-size);
    }
  }
}
