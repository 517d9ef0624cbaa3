package io.logmill.config;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.util.List;

/** A range of addresses, such as 10.0.0.0/8. */
public record Subnet(InetAddress address, int prefixBits) {
    private static final String REMEDY =
            "Use an IP address, or a range such as 10.0.0.0/8. Host names are not looked up.";

    /** Reads a range. Throws {@link IllegalArgumentException} with a message that says what to do. */
    public static Subnet parse(String text) {
        List<String> parts = List.of(text.strip().split("/", 2));
        if (!InetAddresses.isInetAddress(parts.get(0))
                || (parts.size() == 2 && !parts.get(1).matches("\\d{1,3}"))) {
            throw new IllegalArgumentException(REMEDY);
        }
        InetAddress address = InetAddresses.forString(parts.get(0));
        int prefixBits = parts.size() == 2 ? Integer.parseInt(parts.get(1)) : bitsOf(address);
        if (prefixBits > bitsOf(address)) {
            throw new IllegalArgumentException(REMEDY);
        }
        return new Subnet(address, prefixBits);
    }

    public boolean contains(InetAddress other) {
        return bitsOf(other) == bitsOf(address) && prefixOf(other).equals(prefixOf(address));
    }

    private BigInteger prefixOf(InetAddress whole) {
        return InetAddresses.toBigInteger(whole).shiftRight(bitsOf(whole) - prefixBits);
    }

    private static int bitsOf(InetAddress address) {
        return address instanceof Inet4Address ? 32 : 128;
    }
}
