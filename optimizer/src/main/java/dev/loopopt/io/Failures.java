package dev.loopopt.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Puts file errors into words. The JDK's say what went wrong only by their class. */
public final class Failures {
  private Failures() {}

  public static String describe(IOException e) {
    if (e instanceof NoSuchFileException) {
      return e.getMessage() + ": no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      return e.getMessage() + ": permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + ": a file is in the way";
    } else if (e instanceof FileSystemLoopException) {
      return e.getMessage() + ": the link leads back to a folder above it";
    }
    return e.getMessage() == null ? e.toString() : e.getMessage();
  }

  /** Says which file could not be read, and as what. */
  public static IOException unreadable(String role, Path file, IOException e) {
    String where = e instanceof FileSystemException ? "" : file + ": ";
    return new IOException("cannot read the " + role + " " + where + describe(e), e);
  }
}
