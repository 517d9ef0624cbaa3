package io.logmill.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;

/**
 * Chooses ports for servers that start a moment later. Asking the system for any free port is not safe for that: it
 * may name the same port twice, or give the port to an outgoing connection before the server has bound it. The ports
 * here lie below the range from which systems choose, and are handed out in turn.
 */
public final class Ports {
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;

    // Builds that run at the same time start at different ports.
    private static long next = ProcessHandle.current().pid() * 1_009;

    private Ports() {}

    /** A loopback port on which nothing listens, for TCP and for UDP. */
    public static synchronized int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + (int) (next++ % COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("None of the " + COUNT + " ports from " + FIRST + " on is free.");
    }

    private static boolean isFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            new DatagramSocket(port, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
