package org.nexq.plugins.example;

import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.U32;

@Protocol(id = 150)
final class Greeter {
    record Greeting(String text, @U32 long online) {}

    @Method(1)
    public Greeting greet(Call call, String name) {
        return new Greeting("Hello, " + name, call.sessions().count());
    }
}
