package dev.loopopt.x86;

import dev.loopopt.remark.Declined;
import dev.loopopt.vector.NativeBackend;
import dev.loopopt.vector.Target;
import dev.loopopt.x86.linking.CodeMemory;
import dev.loopopt.x86.linking.Processor;
import dev.loopopt.x86.machine.Features;
import java.util.Optional;

/** Offers the back end on Linux with AVX2 or better. */
public final class X86Provider implements NativeBackend.Provider {
  @Override
  public Optional<Target> leastTarget() {
    return "Linux".equals(System.getProperty("os.name"))
            && "amd64".equals(System.getProperty("os.arch"))
        ? Optional.of(new X86Target(Features.AVX2))
        : Optional.empty();
  }

  @Override
  public Optional<NativeBackend> detect() {
    if (leastTarget().isEmpty()) {
      return Optional.empty();
    }
    try {
      CodeMemory memory = new CodeMemory(CodeMemory.DEFAULT_LIMIT);
      Optional<Features> features = Processor.detect(memory);
      return features.isEmpty()
          ? Optional.empty()
          : Optional.of(new X86Backend(features.get(), memory));
    } catch (IllegalCallerException | Declined denied) {
      return Optional.empty();
    }
  }
}
