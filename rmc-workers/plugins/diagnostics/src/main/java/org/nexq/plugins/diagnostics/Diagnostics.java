package org.nexq.plugins.diagnostics;

import java.util.concurrent.Semaphore;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Notifications;
import org.nexq.api.Protocol;
import org.nexq.api.Push;
import org.nexq.model.NexException;
import org.nexq.model.NotificationEvent;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;

@Protocol(
        id = 96,
        endpoints = {Endpoint.AUTH, Endpoint.SECURE, Endpoint.HPP})
final class Diagnostics {
    /** Well above the default limit on a reply, so that Fill can show what happens past it. */
    private static final int MAX_FILL = 32 << 20;

    private static final int HALT_STATUS = 96;

    private final Push<Notifications> notifications;

    Diagnostics(Push<Notifications> notifications) {
        this.notifications = notifications;
    }

    @Method(value = 1, nonBlocking = true)
    byte[] echo(byte[] data) {
        return data;
    }

    @Method(2)
    void sleep(@U32 long milliseconds) throws InterruptedException {
        Thread.sleep(milliseconds);
    }

    @Method(3)
    byte[] fill(@U32 long size) {
        if (size > MAX_FILL) {
            throw new NexException(ResultCode.CORE_BUFFER_OVERFLOW);
        }
        byte[] data = new byte[(int) size];
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) i;
        }
        return data;
    }

    @Method(4)
    Identity whoAmI(Call call) {
        return new Identity(
                call.caller().pid(),
                call.caller().rvConnectionId(),
                ProcessHandle.current().pid());
    }

    @Method(value = 5, name = "Notify")
    void notifyPlayer(Call call, @Pid long target, int type, String text) {
        notifications
                .toPid(target)
                .processNotificationEvent(new NotificationEvent(call.caller().pid(), type, 0, 0, text));
    }

    @Method(value = 6, name = "Throw")
    void fail() {
        throw new IllegalStateException("Diagnostics.Throw was called");
    }

    @Method(7)
    void halt() {
        Runtime.getRuntime().halt(HALT_STATUS);
    }

    @Method(8)
    void hang() {
        new Semaphore(0).acquireUninterruptibly();
    }

    @Method(9)
    byte[] echoBlocking(byte[] data) {
        return data;
    }
}
