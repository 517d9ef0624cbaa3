package io.logmill.runtime;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.logmill.delivery.Closing;
import io.logmill.storage.LocalFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;

/** Keeps other processes out of a data folder. The system lifts the lock when the process ends, however it ends. */
public final class DataFolderLock implements AutoCloseable {
    private final FileChannel channel;

    /** The folder cannot be used. The message says why and what to do. */
    public static final class UnusableException extends IOException {
        private static final long serialVersionUID = 1;

        UnusableException(Path folder, String problem) {
            super("The data folder " + folder.toAbsolutePath().normalize() + " " + problem);
        }
    }

    DataFolderLock(Path folder) throws UnusableException {
        try {
            LocalFolder.createDurably(folder);
            this.channel = FileChannel.open(folder.resolve("logmill.lock"), CREATE, WRITE);
        } catch (IOException e) {
            throw new UnusableException(
                    folder, "cannot be written (" + e + "). Set logmill.data-dir to a folder that can.");
        }
        if (!tryLock()) {
            close();
            throw new UnusableException(
                    folder,
                    "is locked, in use by another Logmill. Stop that one, or give this one its own logmill.data-dir.");
        }
    }

    private boolean tryLock() {
        try {
            return channel.tryLock() != null;
        } catch (IOException | OverlappingFileLockException e) {
            return false;
        }
    }

    @Override
    public void close() {
        Closing.quietly(channel);
    }
}
