package io.logmill.storage;

import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.Objects;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The identity with which the process logs in to HDFS and Kudu. There is one login for the whole process, as in Hadoop. If none
 * is configured, the clients use the ticket cache or the system's user name.
 */
public final class Credentials {
    private static volatile @Nullable Keytab keytab;
    private static volatile @Nullable String proxyUser;
    private static @Nullable UserGroupInformation loggedIn;
    private static @Nullable UserGroupInformation hdfsUser;

    private Credentials() {}

    /** A principal, in which _HOST stands for this host's name, and the file with its key. */
    public record Keytab(String principal, Path file) {}

    /** Logs in only when a store is first used, so that a KDC that is down is treated like a store that is. */
    public static synchronized void configure(@Nullable Keytab newKeytab, @Nullable String newProxyUser) {
        keytab = newKeytab;
        proxyUser = newProxyUser;
        loggedIn = null;
        hdfsUser = null;
    }

    /** Gets a new ticket from the keytab once four fifths of the current one's life have passed. */
    public static void renew() throws IOException {
        if (keytab != null) {
            login().checkTGTAndReloginFromKeytab();
        }
    }

    /** Makes a client as the principal itself, for Kudu, which has no impersonation. The client sees renewed tickets. */
    public static <T> T asPrincipal(PrivilegedExceptionAction<T> makeClient) throws IOException {
        return run(keytab == null ? null : login(), makeClient);
    }

    public static String hdfsUserName() throws IOException {
        return hdfsUser().getUserName().replaceFirst("[/@].*", "");
    }

    public static boolean hasTicket() throws IOException {
        return login().hasKerberosCredentials();
    }

    /** Runs an action with the ticket from the keytab or the ticket cache, for a library that looks for neither. */
    public static <T> T withTicket(PrivilegedExceptionAction<T> action) throws IOException {
        return run(login(), action);
    }

    static <T> T asHdfsUser(PrivilegedExceptionAction<T> makeClient) throws IOException {
        return run(hdfsUser(), makeClient);
    }

    private static <T> T run(@Nullable UserGroupInformation user, PrivilegedExceptionAction<T> action)
            throws IOException {
        try {
            return user == null ? action.run() : user.doAs(action);
        } catch (IOException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IOException(e);
        }
    }

    /** Always the same object, because Hadoop caches its clients by it. */
    private static synchronized UserGroupInformation hdfsUser() throws IOException {
        if (hdfsUser == null) {
            hdfsUser = proxyUser == null ? login() : UserGroupInformation.createProxyUser(proxyUser, login());
        }
        return hdfsUser;
    }

    private static synchronized UserGroupInformation login() throws IOException {
        Keytab current = keytab;
        if (loggedIn == null) {
            if (current != null) {
                logInFrom(current);
            } else {
                UserGroupInformation.setConfiguration(HadoopClients.configuration());
            }
            loggedIn = UserGroupInformation.getLoginUser();
        }
        return loggedIn;
    }

    private static void logInFrom(Keytab from) throws IOException {
        try {
            // Set here too, for those who use only Kudu and have no core-site.xml.
            SecurityUtil.setAuthenticationMethod(
                    UserGroupInformation.AuthenticationMethod.KERBEROS, HadoopClients.configuration());
            UserGroupInformation.setConfiguration(HadoopClients.configuration());
            UserGroupInformation.loginUserFromKeytab(
                    SecurityUtil.getServerPrincipal(from.principal(), ""),
                    from.file().toString());
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(
                    "The Kerberos login as " + from.principal() + " failed: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }
}
